import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { decodeText } from "../../text/text.ts";

const MAX_BYTES = 4 * 1024 * 1024;

/** A file that a person wrote, with its lines ending in LF; or why it cannot be read. */
export function readText(file: string): { text: string } | { problem: string; missing?: true } {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return { problem: "is not a file" };
    if (stats.size > MAX_BYTES) return { problem: `is larger than the limit of ${MAX_BYTES / 2 ** 20} MiB` };
    return textOf(readFileSync(file));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return { problem: "does not exist", missing: true };
    return { problem: `cannot be read (${code})` };
  }
}

/** The same, for bytes that have been read already. */
export function textOf(bytes: Uint8Array): { text: string } | { problem: string } {
  const text = decodeText(bytes);
  const misread = text.includes("\0") || (text.includes("\uFFFD") && !isUtf8(bytes));
  return misread
    ? { problem: "is not UTF-8 text; save it as UTF-8" }
    : { text: text.replace(/\r\n?/g, "\n") };
}
