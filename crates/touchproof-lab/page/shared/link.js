// A set-up as the end of an address: JSON, deflated, in base64url. It never reaches a server.

import { Refusal } from "./connection.js";

/** @import { Attachment } from "../protocol.js" */

/** Longer links are cut off by programs that carry them. This also bounds what one can inflate to. */
const MOST_LETTERS = 32_000;
const MOST_FILE_BYTES = 1 << 20;
const FORMAT = "deflate";
const TOO_LARGE = "These files are too large for a link. Send the files themselves.";

/** @type {(bytes: Uint8Array) => string} One letter for each byte. */
const spelt = (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
/** @type {(text: string) => Uint8Array<ArrayBuffer>} */
const unspelt = (text) => Uint8Array.from(text, (letter) => letter.charCodeAt(0));
/** @type {(part: BlobPart, stream: CompressionStream | DecompressionStream) => Response} */
const through = (part, stream) => new Response(new Blob([part]).stream().pipeThrough(stream));

/** @typedef {Record<string, any> & {files?: Attachment[]}} Linked */

/** @param {Linked} linked */
export async function pack({ files, ...rest }) {
  if (files && files.reduce((size, { bytes }) => size + bytes.length, 0) > MOST_FILE_BYTES)
    throw new Refusal(TOO_LARGE);
  const json = JSON.stringify({ ...rest, files: files?.map(({ name, bytes }) => [name, spelt(bytes)]) });
  const packed = new Uint8Array(await through(json, new CompressionStream(FORMAT)).arrayBuffer());
  const text = btoa(spelt(packed)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (text.length > MOST_LETTERS) throw new Refusal(TOO_LARGE);
  return text;
}

/**
 * @param {string} text
 * @returns {Promise<Linked>}
 */
export async function unpack(text) {
  const packed = unspelt(atob(text.slice(0, MOST_LETTERS).replaceAll("-", "+").replaceAll("_", "/")));
  const { files, ...rest } = await through(packed, new DecompressionStream(FORMAT)).json();
  /** @type {(file: string[]) => Attachment} */
  const attachment = ([name, contents]) => ({ name: String(name), bytes: unspelt(contents) });
  return { ...rest, files: files?.map(attachment) };
}
