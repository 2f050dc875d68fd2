// Starts `touchproof lab`. LAB_HOST names a module that stands in for this one, to test a lab without a server.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { createInterface } from "node:readline";

const PROGRAM = process.env.TOUCHPROOF ?? path.join(import.meta.dirname, "../../../target/release/touchproof");

export const hasServer = true;

export async function startLab(options = [], port = 0) {
  const child = spawn(PROGRAM, ["lab", "--no-open", "--port", port, ...options], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(child, "exit");
  const failed = exited.then(([status]) => [`exit status ${status}`]);
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  assert.match(address, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  return { address, pid: child.pid, stop: () => (child.kill(), exited) };
}
