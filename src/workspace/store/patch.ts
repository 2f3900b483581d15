import { isUtf8 } from "node:buffer";
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Store } from "./store.ts";
import { type Entry, MODES } from "./trees.ts";

/** First and last line, counted from 1. */
type Range = [number, number];

export interface ChangedLines {
  before: Range[];
  after: Range[];
}

const DIFF = ["diff-tree", "--patch", "--no-renames"];
const NO_BLOB = "0".repeat(40);

/** One piece for each file. Latin-1 keeps every byte, and no line of content can begin like a header. */
const splitByFile = (patch: Buffer): string[] => patch.toString("latin1").split(/(?<=\n)(?=diff --git )/);

/** A patch that `git apply` takes. `prefix` goes before each path. */
export async function writePatch(store: Store, from: string, to: string, prefix: string): Promise<string> {
  if (from === to) return "";
  const args = [...DIFF, "--binary", `--src-prefix=a/${prefix}`, `--dst-prefix=b/${prefix}`, from, to];
  const patch = await store.reader(args);
  if (isUtf8(patch)) return patch.toString();

  // A string cannot carry other bytes, so such files are given in git's binary form, with escaped names.
  const gitDir = store.scratch();
  mkdirSync(join(gitDir, "refs"), { recursive: true });
  mkdirSync(join(gitDir, "info"));
  cpSync(join(store.folder, "HEAD"), join(gitDir, "HEAD"));
  writeFileSync(join(gitDir, "info", "attributes"), "* -diff\n");
  const env = { GIT_DIR: gitDir, GIT_OBJECT_DIRECTORY: join(store.folder, "objects") };
  const binary = splitByFile(await store.reader(args, { env }));
  rmSync(gitDir, { recursive: true });
  return splitByFile(patch)
    .map((piece) => Buffer.from(piece, "latin1"))
    .map((piece, at) => (isUtf8(piece) ? piece.toString() : binary[at]))
    .join("");
}

/** The lines that differ, for each text file that has any. */
export async function findChangedLines(
  store: Store,
  from: string,
  to: string,
): Promise<Map<string, ChangedLines>> {
  const byPath = new Map<string, ChangedLines>();
  if (from === to) return byPath;

  // Going by the pair of blobs spares us git's ways of quoting a path.
  const byBlobs = new Map<string, ChangedLines>();
  for (const piece of splitByFile(await store.reader([...DIFF, "--unified=0", "--full-index", from, to]))) {
    const hunks = [...piece.matchAll(/\n@@ -(\S+) \+(\S+) @@/g)];
    const blobs = /\nindex (\w+\.\.\w+)/.exec(piece)?.[1];
    if (blobs === undefined || hunks.length === 0) continue;
    byBlobs.set(blobs, {
      before: hunks.flatMap((hunk) => toRanges(hunk[1])),
      after: hunks.flatMap((hunk) => toRanges(hunk[2])),
    });
  }
  const blob = (entry: Entry | undefined): string =>
    entry && entry.mode !== MODES.link ? entry.id : NO_BLOB;
  for (const { path, before, after } of store.trees.compare(from, to)) {
    const lines = byBlobs.get(`${blob(before)}..${blob(after)}`);
    if (lines) byPath.set(path, lines);
  }
  return byPath;
}

function toRanges(side = ""): Range[] {
  const [start = 0, count = 1] = side.split(",").map(Number);
  return count === 0 ? [] : [[start, start + count - 1]];
}
