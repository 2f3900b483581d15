import { readFile, stat } from "node:fs/promises";
import * as z from "zod";
import { decodeText } from "../../text/text.ts";
import { limits, mebibytes } from "../../verify/limits.ts";

export const pathSchema = z.string().min(1).max(4096).describe("Relative to the workspace.");

/** Its errors are for the model to read. The kind is checked first, since opening a pipe would wait for ever. */
export async function readBytes(path: string): Promise<Buffer> {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ENOENT" ? new Error("There is no such file. Find it with glob.") : error;
  });
  if (stats.isDirectory()) throw new Error("That is a folder. List it with glob.");
  if (!stats.isFile()) throw new Error("That is not a regular file.");
  if (stats.size > limits.fileBytes) throw new Error(`The file is over ${mebibytes(limits.fileBytes)}.`);
  return readFile(path);
}

export async function readText(path: string): Promise<string> {
  const text = decodeText(await readBytes(path));
  if (text.includes("\0")) throw new Error("That is a binary file.");
  return text;
}

/** Lines as the verifier counts them: only LF ends one, and a final LF starts no other. */
export async function readLines(path: string): Promise<string[]> {
  const lines = (await readText(path)).split(/\r?\n/);
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}
