// Images that tools return. Each is a file beside the journal, so that a conversation keeps it through a restart.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { writeAtomically } from "../paths/write-atomically.ts";
import { mebibytes } from "../verify/limits.ts";
import type { AgentHistory } from "./history.ts";
import type { ToolResult } from "./tool.ts";
import { imagesIn } from "./transcript.ts";

/** The kinds that both Anthropic and OpenAI take. */
const TYPES = /^image\/(png|jpeg|gif|webp)$/;

/** With these, a request stays under Anthropic's 32 MB, base64 included. */
const MOST_BYTES = 2 * 1024 * 1024;
const MOST_SENT = 10;
const MOST_PER_RESULT = 5;

/** A result that can hold images. The public `ToolResult` is text alone. */
export class IllustratedResult implements ToolResult {
  ok = true;
  text = "";
  /** Relative to the run's folder. */
  readonly images: string[] = [];

  /** Saves an image given in base64, and returns what stands for it in the text. */
  attach(folder: string, { mimeType, data }: { mimeType: string; data: string }): string {
    const extension = TYPES.exec(mimeType)?.[1];
    if (!extension) return `[image left out: it is ${mimeType}, not PNG, JPEG, GIF or WebP]`;
    if (this.images.length === MOST_PER_RESULT) {
      return `[image left out: a result may have ${MOST_PER_RESULT}]`;
    }
    const bytes = Buffer.from(data, "base64");
    if (bytes.length > MOST_BYTES) return `[image left out: it is over ${mebibytes(MOST_BYTES)}]`;

    const file = `images/${createHash("sha256").update(bytes).digest("hex")}.${extension}`;
    writeAtomically(join(folder, file), bytes);
    this.images.push(file);
    return "[image]";
  }
}

/** Drops the oldest images. Half go at once, since each change to the history loses the provider's cache. */
export function trimImages(conversation: AgentHistory): void {
  const { entries } = conversation.transcript;
  const latest = entries.findLast(({ kind }) => kind === "step");
  const unseen = latest ? imagesIn([latest]) : 0;
  if (unseen === 0 || imagesIn(entries) <= MOST_SENT) return;
  conversation.record({ type: "agent.trimmed", keep: Math.min(Math.max(unseen, MOST_SENT / 2), MOST_SENT) });
}
