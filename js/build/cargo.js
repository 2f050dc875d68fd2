// Builds crates/touchproof-wasm for WebAssembly.

import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import path from "node:path";

export const ROOT = path.join(import.meta.dirname, "../..");

const TARGET = "wasm32-unknown-unknown";
const FLAGS = [
  "-Ctarget-feature=+simd128",
  // As much as a thread of Rust's has elsewhere.
  `-Clink-arg=-zstack-size=${2 << 20}`,
  "-Clink-arg=--compress-relocations",
  // The message of a panic names its file, and should not name the builder's home.
  `--remap-path-prefix=${process.env.CARGO_HOME ?? path.join(homedir(), ".cargo")}=cargo`,
];

/**
 * @param {string} name The library or the test that is wanted.
 * @param {string[]} options For `cargo build`.
 * @returns {string} The path of its module.
 */
export function buildModule(name, options) {
  const command = ["build", "--locked", "-p", "touchproof-wasm", "--target", TARGET, "--profile", "wasm", ...options];
  const { status, stdout, error } = spawnSync("cargo", [...command, "--message-format=json-render-diagnostics"], {
    cwd: ROOT,
    env: { ...process.env, CARGO_ENCODED_RUSTFLAGS: FLAGS.join("\x1f") },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (status !== 0) {
    console.error(`${error?.message ?? "cargo failed"}. This needs Rust, after \`rustup target add ${TARGET}\`.`);
    process.exit(1);
  }
  const messages = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return messages.find((message) => message.filenames && message.target.name === name).filenames[0];
}
