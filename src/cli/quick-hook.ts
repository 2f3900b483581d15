// The start of `harness-agent hook`, bundled on its own. Loading the rest would triple what a hook adds to most turns.
import { readSync } from "node:fs";
import { readEvent } from "../runtime/hook/event.ts";
import { recordQuickly } from "../runtime/hook/quick.ts";

/** Gives false if the command must run after all, with standard input as it found it. */
export async function tryQuickly(): Promise<boolean> {
  const chunks: Buffer[] = [];
  try {
    for (let chunk = readChunk(); chunk.length > 0; chunk = readChunk()) chunks.push(chunk);
    const event = readEvent(Buffer.concat(chunks).toString());
    if (!event || (await recordQuickly(event))) return true;
  } catch {
    // The command meets the same fault, and reports it.
  }
  process.stdin.unshift(Buffer.concat(chunks));
  return false;
}

function readChunk(): Buffer {
  const chunk = Buffer.allocUnsafe(1 << 16);
  return chunk.subarray(0, readSync(0, chunk));
}
