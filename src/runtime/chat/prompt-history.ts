// What was typed into the REPL in one workspace, for the Up key.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createMask } from "../../journal/file/secrets.ts";
import { stateFolder } from "../../paths/project.ts";
import { writeAtomically } from "../../paths/write-atomically.ts";

const MOST_ENTRIES = 200;
const LONGEST_ENTRY = 10_000;

const fileOf = (root: string): string =>
  join(stateFolder(), "history", `${createHash("sha256").update(root).digest("hex").slice(0, 16)}.json`);

/** Oldest first. A history that cannot be read is an empty one. */
export function readHistory(root: string): string[] {
  try {
    const entries = JSON.parse(readFileSync(fileOf(root), "utf8")) as unknown[];
    return entries.filter((entry) => typeof entry === "string");
  } catch {
    return [];
  }
}

export function addToHistory(root: string, typed: string): void {
  if (typed.length > LONGEST_ENTRY) return;
  const { text } = createMask(process.env)({ text: typed });
  const entries = [...readHistory(root).filter((entry) => entry !== text), text].slice(-MOST_ENTRIES);
  try {
    writeAtomically(fileOf(root), JSON.stringify(entries));
  } catch {
    // The first turn reports a state folder that cannot be written. Commands work without one.
  }
}
