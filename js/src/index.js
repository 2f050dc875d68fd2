export * as batch from "./batch.js";
export { StallError, init } from "./engine.js";
export { Placed } from "./placed.js";
export { query } from "./query.js";
export { Scene } from "./scene.js";
export { Shape } from "./shape.js";
export { World } from "./world.js";

/** @typedef {import("./values.js").Vector} Vector */
/** @typedef {import("./values.js").Points} Points */
/** @typedef {import("./pose.js").Matrix} Matrix */
/** @typedef {import("./pose.js").Rotation} Rotation */
/** @typedef {import("./pose.js").Poses} Poses */
/** @typedef {import("./json.js").Description} Description */
/** @typedef {import("./casts.js").RayOptions} RayOptions */
/** @typedef {import("./casts.js").CastOptions} CastOptions */
/** @typedef {import("./casts.js").Groups} Groups */
/** @typedef {import("./answers.js").Hit} Hit */
/** @typedef {import("./answers.js").Separation} Separation */
/** @typedef {import("./world.js").BodyState} BodyState */
/**
 * @template Key
 * @typedef {import("./events.js").WorldEvent<Key>} WorldEvent
 */
