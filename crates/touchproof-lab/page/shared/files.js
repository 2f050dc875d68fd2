// Files that are dropped, picked or downloaded.

import { Refusal } from "./connection.js";
import { html, typed } from "./dom.js";
import { showFault } from "./fault.js";

/** @import { Attachment } from "../protocol.js" */

/** @typedef {{name: string, file: File}} Found A file, and its path from the folder that was opened. */

const MEBIBYTE = 2 ** 20;
/** The engine takes 64 MiB at once, with the files' names. */
const MOST_BYTES = 63 * MEBIBYTE;
const MOST_FILES = 2000;

/** @type {(...extensions: string[]) => (file: {name: string}) => boolean} */
const ofKind =
  (...extensions) =>
  ({ name }) =>
    extensions.some((extension) => name.toLowerCase().endsWith(`.${extension}`));

export const isRobot = ofKind("urdf");
export const isShapes = ofKind(..."stl obj ply pcd off 3mf gltf glb dae step stp geojson svg dxf xml".split(" "));
export const isCompanion = ofKind("bin", "mtl", "srdf");
export const isScene = ofKind("json", "jsonc", "json5");

/** @param {number[]} sizes */
export function refuseTooLarge(sizes) {
  if (sizes.length <= MOST_FILES && sizes.reduce((sum, size) => sum + size, 0) <= MOST_BYTES) return;
  const limits = `${MOST_FILES} files and ${MOST_BYTES / MEBIBYTE} MiB`;
  throw new Refusal(`The page takes up to ${limits} at once. The command line takes more.`);
}

/**
 * Of a folder, only the files that the engine can read. Of a robot's, only its scenes and the meshes that count.
 * @param {Found[]} found
 */
async function wanted(found) {
  const isLoose = (/** @type {Found} */ { name }) => !name.includes("/");
  const isShown = (/** @type {Found} */ { name }) => !name.includes("/.");
  const inFolders = found.filter((one) => !isLoose(one) && isShown(one));
  const isWanted = inFolders.some(isRobot)
    ? await ofRobot(inFolders)
    : (/** @type {Found} */ one) => isShapes(one) || isScene(one);
  return [...found.filter(isLoose), ...inFolders.filter((one) => isRobot(one) || isCompanion(one) || isWanted(one))];
}

/**
 * @param {Found[]} found
 * @returns {Promise<(one: Found) => boolean>}
 */
async function ofRobot(found) {
  /** @type {(ones: Found[]) => Promise<{one: Found, text: string}[]>} */
  const withTexts = (ones) => Promise.all(ones.map(async (one) => ({ one, text: await one.file.text() })));
  const scenes = (await withTexts(found.filter(isScene))).filter(({ text }) => /\bbodies\b/.test(text));
  const collisions = (await withTexts(found.filter(isRobot))).flatMap(
    ({ text }) => text.match(/<collision[\s>][^]*?<\/collision>/g) ?? [],
  );
  const names = [...collisions, ...scenes.map(({ text }) => text)].join("\n");
  return (one) => scenes.some((scene) => scene.one === one) || (isShapes(one) && names.includes(one.file.name));
}

/**
 * The bytes go to the engine as they are, so that it reads them as it would any file.
 * @param {Found[]} found
 * @returns {Promise<Attachment[]>}
 */
async function read(found) {
  const files = await wanted(found);
  const xacro = files.find(ofKind("xacro"));
  if (xacro) throw new Refusal(`${xacro.name} must first be expanded to a URDF, with the xacro program.`);
  if (files.length === 0) throw new Refusal("That folder holds no scene, part or robot.");
  refuseTooLarge(files.map(({ file }) => file.size));
  return Promise.all(files.map(async ({ name, file }) => ({ name, bytes: new Uint8Array(await file.arrayBuffer()) })));
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Found[]>}
 */
async function walk(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return found;
    found.push(...(await Promise.all(entries.map(walk))).flat());
  }
}

/** @param {(files: Attachment[]) => void} take */
export function onDrop(take) {
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    document.body.classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    const found = [...event.dataTransfer.items].map((item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry?.isDirectory ? walk(entry) : file ? [{ name: file.name, file }] : [];
    });
    Promise.all(found)
      .then((lists) => read(lists.flat()))
      .then(take)
      .catch(showFault);
  });
}

/**
 * Has a button open the file input that follows it.
 * @param {string} id The input's.
 * @param {(files: Attachment[]) => void} take
 */
export function onPick(id, take) {
  const input = typed(id, HTMLInputElement);
  input.previousElementSibling?.addEventListener("click", () => input.click());
  input.onchange = () => {
    const found = [...(input.files ?? [])].map((file) => ({ name: file.webkitRelativePath || file.name, file }));
    // The same file may be picked again once it has been edited.
    input.value = "";
    if (found.length > 0) read(found).then(take).catch(showFault);
  };
}

/**
 * @param {string} text
 * @param {string} name
 */
export function download(text, name) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
