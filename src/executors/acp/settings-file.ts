// Reads an agent's own settings.
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { parse } from "jsonc-parser";
import type * as z from "zod";

/** Nothing for a file that is missing or cannot be read. The agent itself complains of the second. */
export function readText(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}

/** The text is JSON that may have comments. */
export const settingsIn = <Settings>(
  text: string | undefined,
  schema: z.ZodType<Settings>,
): Settings | undefined =>
  text === undefined ? undefined : schema.safeParse(parse(text, [], { allowTrailingComma: true })).data;

/** The folder and those above it, nearest first, as far as `top` or the root. */
export const foldersUpTo = (folder: string, top?: string): string[] =>
  folder === top || folder === dirname(folder) ? [folder] : [folder, ...foldersUpTo(dirname(folder), top)];
