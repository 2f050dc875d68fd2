// Requests in order, a reply to each, and a new channel whenever one is lost or given up.

import { openChannel } from "./channel.js";

/** @import { Attachment } from "../protocol.js" */

const RETRY_MILLISECONDS = 500;
/** How long something that the user has asked for waits behind an earlier request. */
const PATIENCE_MILLISECONDS = 700;
/** A request that the engine has died on this many times running is not sent again. */
const MOST_LOSSES = 3;
/** A reply is the length of its JSON in this many bytes, the JSON, and then any number of float64. */
const PREFIX_BYTES = 8;

/** @typedef {{value: any, numbers: Float64Array}} Reply */

/**
 * @typedef {object} Channel The way to an engine that starts empty.
 * @property {(message: ArrayBuffer) => void} send
 * @property {() => void} close Gives the engine up, even while it works.
 */

/**
 * @typedef {object} Listeners None is called before `openChannel` has returned.
 * @property {() => void} onOpen
 * @property {(reply: ArrayBuffer) => void} onMessage
 * @property {() => void} onClose The channel was lost, or could not be opened.
 */

/** The channel ended before the reply came. Whoever asked will ask again, so it needs no message. */
export class Disconnected extends Error {}

/** What the user asked for cannot be done, and the message says why. */
export class Refusal extends Error {}

/**
 * The request as JSON and then, if there are files, a zero byte and their contents.
 * @param {object} request
 * @param {Attachment[]} [files]
 */
function encode(request, files) {
  const listed = files?.map(({ name, bytes }) => ({ name, size: bytes.length }));
  const head = new TextEncoder().encode(JSON.stringify({ ...request, files: listed }) + (files ? "\0" : ""));
  const pieces = [head, ...(files ?? []).map(({ bytes }) => bytes)];
  const message = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  pieces.reduce((offset, piece) => (message.set(piece, offset), offset + piece.length), 0);
  return message.buffer;
}

export class Connection {
  /** There is a new engine, which holds nothing. */
  onOpen = () => {};
  /** The engine was lost, and not given up. */
  onLoss = () => {};
  isOpen = false;
  isLost = false;
  /** @type {{type: string, sent: number, resolve: (reply: Reply) => void, reject: (error: Error) => void}[]} */
  #waiting = [];
  /** @type {Map<string, number>} By the type of request. */
  #losses = new Map();
  /** @type {Channel | null} */
  #channel = null;

  open() {
    const channel = openChannel({
      onOpen: () => {
        [this.isOpen, this.isLost] = [true, false];
        this.onOpen();
      },
      onMessage: (bytes) => channel === this.#channel && this.#receive(bytes),
      onClose: () => channel === this.#channel && this.#lose(),
    });
    this.#channel = channel;
  }

  /** For how many seconds the engine has been at its present request. */
  get waited() {
    return this.#waiting.length > 0 ? (performance.now() - this.#waiting[0].sent) / 1000 : 0;
  }

  /** One step of a world cannot be interrupted. So unless the present request ends soon, its engine is replaced. */
  hurry() {
    const [request] = this.#waiting;
    setTimeout(() => {
      if (!this.#waiting.includes(request)) return;
      this.#end();
      this.open();
    }, PATIENCE_MILLISECONDS);
  }

  #end() {
    const channel = this.#channel;
    [this.#channel, this.isOpen] = [null, false];
    channel?.close();
    for (const request of this.#waiting.splice(0)) request.reject(new Disconnected());
  }

  #lose() {
    const [request] = this.#waiting;
    if (request) this.#losses.set(request.type, (this.#losses.get(request.type) ?? 0) + 1);
    this.#end();
    this.isLost = true;
    this.onLoss();
    setTimeout(() => this.open(), RETRY_MILLISECONDS);
  }

  /** @param {ArrayBuffer} bytes */
  #receive(bytes) {
    const length = Number(new DataView(bytes).getBigUint64(0, true));
    const value = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, PREFIX_BYTES, length)));
    const [request] = this.#waiting.splice(0, 1);
    this.#losses.delete(request.type);
    if (value.error) request.reject(new Refusal(value.error));
    else request.resolve({ value, numbers: new Float64Array(bytes, PREFIX_BYTES + length) });
  }

  /**
   * @param {{type: string} & Record<string, unknown>} request
   * @param {Attachment[]} [files]
   * @returns {Promise<Reply>}
   */
  async ask(request, files) {
    const { type } = request;
    if (!this.isOpen) throw new Disconnected();
    if (this.#losses.get(type) === MOST_LOSSES) {
      this.#losses.delete(type);
      throw new Refusal(`The engine stopped ${MOST_LOSSES} times on this, so it was not tried again.`);
    }
    this.#channel?.send(encode(request, files));
    return new Promise((resolve, reject) => this.#waiting.push({ type, sent: performance.now(), resolve, reject }));
  }
}
