// The WebSocket: requests in order, a reply to each, and a new connection whenever one is lost.

const RETRY_MILLISECONDS = 500;
/** A reply is the length of its JSON in this many bytes, the JSON, and then any number of float64. */
const PREFIX_BYTES = 8;

/** @typedef {{value: any, numbers: Float64Array}} Reply */

/** The connection was lost before the reply came. The header says so, so it needs no message of its own. */
export class Disconnected extends Error {}

/** What the user asked for cannot be done, and the message says why. */
export class Refusal extends Error {}

export class Connection {
  onOpen = () => {};
  onClose = () => {};
  /** @type {{resolve: (reply: Reply) => void, reject: (error: Error) => void}[]} */
  #waiting = [];
  #socket = this.#connect();

  #connect() {
    const socket = new WebSocket(`ws://${location.host}/socket`);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.onOpen();
    socket.onmessage = (event) => this.#receive(event.data);
    socket.onclose = () => {
      for (const request of this.#waiting.splice(0)) request.reject(new Disconnected());
      this.onClose();
      setTimeout(() => (this.#socket = this.#connect()), RETRY_MILLISECONDS);
    };
    return socket;
  }

  /** @param {ArrayBuffer} bytes */
  #receive(bytes) {
    const length = Number(new DataView(bytes).getBigUint64(0, true));
    const value = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, PREFIX_BYTES, length)));
    const request = this.#waiting.shift();
    if (value.error) request?.reject(new Refusal(value.error));
    else request?.resolve({ value, numbers: new Float64Array(bytes, PREFIX_BYTES + length) });
  }

  get isOpen() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  /**
   * @param {object} request Sent as JSON, unless it is a `Blob`.
   * @returns {Promise<Reply>}
   */
  ask(request) {
    if (!this.isOpen) return Promise.reject(new Disconnected());
    this.#socket.send(request instanceof Blob ? request : JSON.stringify(request));
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }
}
