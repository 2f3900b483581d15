import { lineCounter } from "../../text/text.ts";
import type { Block } from "./block.ts";
import { findBlocks, OPEN_TAG } from "./find-blocks.ts";
import type { Flaw } from "./json.ts";

export interface BlockProblem {
  code: "NO_BLOCK" | "BAD_BLOCK";
  /** One sentence, which names the line and column of a broken block's flaw. */
  error: string;
  line?: number;
}

/** `text` is the answer without the block. */
export type Answer = { text: string } & ({ block: Block } | { problem: BlockProblem });

export const noBlock: BlockProblem = { code: "NO_BLOCK", error: `There is no ${OPEN_TAG} block.` };

export function withoutColour(text: string): string {
  // oxlint-disable-next-line no-control-regex
  return text.includes("\u001b") ? text.replace(/\u001b\[[\d;:]*[mK]/g, "") : text;
}

export function badBlock(text: string, { flaw, offset }: Flaw, line: number): BlockProblem {
  // A line can be as long as the whole input, so the search for its start is bounded.
  const before = text.slice(Math.max(0, offset - 10_000), offset);
  const known = before.includes("\n") || before.length === offset;
  const column = known ? `, column ${before.length - before.lastIndexOf("\n")}` : "";
  return { code: "BAD_BLOCK", error: `The block is broken at line ${line}${column}: ${flaw}.`, line };
}

/** The last block of an answer. When that one is broken, no earlier block stands in for it. */
export function lastBlock(answer: string): Answer {
  const text = withoutColour(answer);
  const last = findBlocks(text).at(-1);
  if (!last) return { text: text.trim(), problem: noBlock };
  if ("flaw" in last) {
    return { text: text.trim(), problem: badBlock(text, last, lineCounter(text)(last.offset)) };
  }

  let [before, after] = [text.slice(0, last.start).trimEnd(), text.slice(last.end).trimStart()];
  const lastLine = before.lastIndexOf("\n") + 1;
  const fence = /^(`{3,}|~{3,})\w*$/.exec(before.slice(lastLine))?.[1];
  if (fence !== undefined && after.split("\n", 1)[0]?.trim() === fence) {
    [before, after] = [before.slice(0, lastLine).trimEnd(), after.slice(fence.length).trimStart()];
  }
  return { text: `${before}\n\n${after}`.trim(), block: last.block };
}
