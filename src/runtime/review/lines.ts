// The lines of one changed file, made safe to show.
import type { RunEntry } from "../../journal/file/runs.ts";
import { revealed } from "../../text/text.ts";
import { UsageError } from "../../text/usage-error.ts";
import { maskByLine } from "../../verify/secrets/mask.ts";
import { compareBlobs, sizeOfBlob } from "../../workspace/store/file-changes.ts";
import { withWorkspace } from "../records/with-workspace.ts";

const MOST_BYTES = 4 << 20;

/** Control codes, and what can hide text or reorder it. The joiners that emoji and some scripts need are spared. */
const UNSEEN = /[^\P{Cc}\t\n]|[\u200b\u2028-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;

export type FileLines =
  /** Each line follows a space, `-` or `+`. One with `\` says that the line before has no line end. */
  | { kind: "text"; lines: string[] }
  /** With the size of each version. */
  | { kind: "binary" | "large"; bytes: { before?: number | undefined; after?: number | undefined } };

/** `before` and `after` are the blobs of a `ChangedFile`. */
export function linesOfFile(
  { start }: RunEntry,
  { before, after }: { before?: string | undefined; after?: string | undefined },
): Promise<FileLines> {
  return withWorkspace(start.workspace, async ({ store }) => {
    const sizeOf = async (blob: string | undefined): Promise<number | undefined> => {
      if (blob === undefined) return undefined;
      const size = await sizeOfBlob(store, blob);
      if (size === undefined) throw new UsageError("This version of the file is no longer stored.");
      return size;
    };
    const bytes = { before: await sizeOf(before), after: await sizeOf(after) };
    if (Math.max(bytes.before ?? 0, bytes.after ?? 0) > MOST_BYTES) return { kind: "large", bytes };
    const lines = await compareBlobs(store, before, after);
    return lines ? { kind: "text", lines: shown(lines) } : { kind: "binary", bytes };
  });
}

/** A carriage return is spelled out only where some lines lack one, since then it may be the very change. */
function shown(lines: readonly string[]): string[] {
  if (lines.length === 0) return [];
  const hasLineEnd = (line: string, index: number): boolean =>
    !line.startsWith("\\") && !lines[index + 1]?.startsWith("\\");
  const isAllCrlf = lines.filter(hasLineEnd).every((line) => line.endsWith("\r"));
  const text = maskByLine(lines.join("\n"));
  return (isAllCrlf ? text.replace(/\r(?=\n|$)/g, "") : text)
    .replaceAll("\r", "␍")
    .replace(UNSEEN, revealed)
    .split("\n");
}
