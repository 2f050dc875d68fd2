// The WebAssembly module, and calls to it: `begin`, a `put` for each argument, `run`, and a `take` for each number of
// the answer. A getter in an argument may make calls of its own, so a call that begins within another sets that one's
// arguments aside until it goes on.

/** What a call returns for a stall. Any other negative number is a refusal. */
const STALLED = -2;
/** The room for arguments, in numbers: at first, and the most that is kept after a call. */
const LEAST_ROOM = 1 << 10;
const KEPT_ROOM = 1 << 20;

/** A world cannot go on, as when its bodies are jammed. It stands at the time that it reached. */
export class StallError extends Error {
  /** @override */
  name = "StallError";
}

/**
 * The module's exports.
 * @internal
 * @type {Record<string, (length?: number) => number>}
 */
export let engine;
/** @type {WebAssembly.Memory} */
let memory;
/** All of memory. It becomes empty when memory grows. */
let heap = new Float64Array();
/** Places in `heap`: where the arguments start and end, the next one to write, and the next of the answer to read. */
let [start, end, next, unread] = [0, 0, 0, 0];
/** Whether the latest call has run. Then `next` is at `end`, so that a `put` goes through `makeRoom`. */
let hasRun = true;
/**
 * The arguments of the calls that others have interrupted.
 * @type {Float64Array[]}
 */
const interrupted = [];
/** @type {Error | undefined} */
let unusable = new Error("touchproof is not loaded; call `await init()` first");
/** @type {Promise<void> | undefined} */
let loading;

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/**
 * Loads the engine. Await it once in each thread, before anything else. Later calls do nothing.
 * @param {string | URL | BufferSource | WebAssembly.Module} [source] The file `touchproof/touchproof.wasm`, where a
 *   bundler has moved it, or its contents.
 * @returns {Promise<void>}
 */
export function init(source) {
  return (loading ??= load(source ?? new URL("../dist/touchproof.wasm", import.meta.url)).catch((cause) => {
    loading = undefined;
    throw new Error(`touchproof cannot load its WebAssembly: ${cause.message}`, { cause });
  }));
}

/** @param {string | URL | BufferSource | WebAssembly.Module} source */
async function load(source) {
  const contents = typeof source === "string" || source instanceof URL ? await read(source) : source;
  const module = contents instanceof WebAssembly.Module ? contents : await WebAssembly.compile(contents);
  const { exports } = await WebAssembly.instantiate(module, { host: { milliseconds: () => performance.now() } });
  [engine, memory] = /** @type {any} */ ([exports, exports.memory]);
  engine.keep_panics();
  resize(LEAST_ROOM);
  unusable = undefined;
}

/**
 * @param {string | URL} address
 * @returns {Promise<BufferSource>}
 */
async function read(address) {
  // Node cannot fetch a file. Asking for its module in this way leaves no import for a bundler to trip over.
  const files = /** @type {any} */ (globalThis).process?.getBuiltinModule?.("node:fs/promises");
  if (files && String(address).startsWith("file:")) return files.readFile(new URL(address));
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} gave status ${response.status}`);
  return response.arrayBuffer();
}

function refresh() {
  if (heap.length === 0) heap = new Float64Array(memory.buffer);
}

/**
 * @param {(length: number) => number} reserve
 * @param {number} length
 */
function allocated(reserve, length) {
  const address = length < 2 ** 31 ? reserve(length) >>> 0 : 0;
  if (address === 0) throw new RangeError("the arguments do not fit into WebAssembly's memory");
  refresh();
  return address;
}

/** @param {number} room */
function resize(room) {
  const written = next - start;
  start = allocated(engine.argument_numbers, room) >>> 3;
  [next, end] = [start + written, start + room];
}

/** @param {number} count */
function makeRoom(count) {
  if (hasRun) resume();
  if (next + count > end) resize(Math.ceil(1.25 * (next - start)) + count);
}

function interrupt() {
  // A call whose argument was refused never goes on.
  if (interrupted.length === 0) queueMicrotask(() => (interrupted.length = 0));
  interrupted.push(heap.slice(start, next));
}

function resume() {
  const written = /** @type {Float64Array} */ (interrupted.pop());
  hasRun = false;
  next = start;
  makeRoom(written.length);
  heap.set(written, start);
  next += written.length;
}

/** @internal */
export function begin() {
  if (unusable) throw unusable;
  if (!hasRun) interrupt();
  hasRun = false;
  next = start;
  if (end - start > KEPT_ROOM) resize(LEAST_ROOM);
}

/**
 * @internal
 * @param {number} number
 */
export function put(number) {
  if (next === end) makeRoom(1);
  heap[next++] = number;
}

/**
 * Their count, and the numbers.
 * @internal
 * @param {ArrayLike<number>} numbers
 */
export function putList(numbers) {
  put(numbers.length);
  makeRoom(numbers.length);
  heap.set(numbers, next);
  next += numbers.length;
}

/**
 * A few numbers, without their count.
 * @internal
 * @param {number[]} row
 */
export function putRow(row) {
  makeRoom(row.length);
  const numbers = heap;
  const first = next;
  for (let at = 0; at < row.length; at++) numbers[first + at] = row[at];
  next += row.length;
}

/**
 * A shape's handle and the row of its pose. Every query does this, so it has no loop.
 * @internal
 * @param {number} handle
 * @param {number[]} row
 */
export function putPosed(handle, row) {
  if (next + 8 > end) makeRoom(8);
  const numbers = heap;
  const first = next;
  numbers[first] = handle;
  numbers[first + 1] = row[0];
  numbers[first + 2] = row[1];
  numbers[first + 3] = row[2];
  numbers[first + 4] = row[3];
  if (row.length === 7) {
    numbers[first + 5] = row[4];
    numbers[first + 6] = row[5];
    numbers[first + 7] = row[6];
  }
  next = first + 1 + row.length;
}

/**
 * @internal
 * @param {string | Uint8Array} text
 */
export function putText(text) {
  const bytes = typeof text === "string" ? encoder.encode(text) : text;
  const address = allocated(engine.argument_text, bytes.length);
  new Uint8Array(memory.buffer).set(bytes, address);
}

/**
 * Gives the count of the answer's numbers.
 * @internal
 * @param {() => number} exported
 */
export function run(exported) {
  if (hasRun) resume();
  hasRun = true;
  next = end;
  let count;
  try {
    count = exported();
  } catch (cause) {
    throw (unusable = trapped(cause));
  }
  refresh();
  if (count < 0) throw new (count === STALLED ? StallError : RangeError)(takeText());
  unread = heap[start] >>> 3;
  return count;
}

/**
 * A trap leaves the module's state half changed, so every later call gives the same error.
 * @param {unknown} cause
 */
function trapped(cause) {
  const panic = decoder.decode(new Uint8Array(memory.buffer, engine.panic_text() >>> 0, engine.panic_length()));
  const reason = panic || `${cause}, as when its 4 GiB of memory or its stack run out`;
  return new Error(`touchproof has stopped, and cannot be used again in this thread: ${reason}`, { cause });
}

/** @internal */
export function take() {
  return heap[unread++];
}

/**
 * @internal
 * @param {number} count
 */
export function takeRow(count) {
  // A literal is allocated at its size, and these two lengths are nearly all that are asked for.
  if (count === 2) return [heap[unread++], heap[unread++]];
  if (count === 3) return [heap[unread++], heap[unread++], heap[unread++]];
  const row = [];
  for (let at = 0; at < count; at++) row.push(heap[unread++]);
  return row;
}

/**
 * A view, which holds until the next call.
 * @internal
 * @param {number} count
 */
export function takeView(count) {
  return heap.subarray(unread, (unread += count));
}

/**
 * The answer's text, as a view.
 * @internal
 */
export function takeBytes() {
  return new Uint8Array(memory.buffer, engine.answer_text() >>> 0, engine.answer_length());
}

/** @internal */
export function takeText() {
  return decoder.decode(takeBytes());
}

/** @internal */
export function isUsable() {
  return unusable === undefined;
}
