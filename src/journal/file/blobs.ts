// A large field of an event sits beside the journal, in a file named by its hash.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { writeAtomically } from "../../paths/write-atomically.ts";
import { INLINE_LIMIT } from "./layout.ts";

export const blobSchema = z
  .strictObject({ $blob: z.string().regex(/^[0-9a-f]{64}$/) })
  .describe("The value is the JSON in blobs/HASH, beside the journal.");

const looksLikeBlob = (value: unknown): value is { $blob: unknown } =>
  typeof value === "object" && value !== null && "$blob" in value;

/** Moves the large fields out. A value that imitates a reference is moved too, so it is never followed. */
export function storeBlobs(folder: string, event: object): Record<string, unknown> {
  const fields = Object.entries(event).map(([name, value]): [string, unknown] => {
    const json = JSON.stringify(value) ?? "";
    if (json.length <= INLINE_LIMIT && !looksLikeBlob(value)) return [name, value];

    const hash = createHash("sha256").update(json).digest("hex");
    writeAtomically(join(folder, "blobs", hash), json);
    return [name, { $blob: hash }];
  });
  return Object.fromEntries(fields);
}

/** Puts them back, in place. It returns the files that are missing, and leaves a note in each one's field. */
export function loadBlobs(folder: string, line: Record<string, unknown>): string[] {
  const missing: string[] = [];
  for (const name in line) {
    const value = line[name];
    if (!looksLikeBlob(value)) continue;
    const file = `blobs/${blobSchema.parse(value).$blob}`;
    if (existsSync(join(folder, file))) line[name] = JSON.parse(readFileSync(join(folder, file), "utf8"));
    else {
      line[name] = `[missing: ${file}]`;
      missing.push(file);
    }
  }
  return missing;
}
