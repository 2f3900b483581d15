// A change as a person reads it: file by file, with renames. A patch to apply comes from patch.ts.
import { splitRecords } from "./path-bytes.ts";
import type { Store } from "./store.ts";

/** One version of a file. `mode` is git's, such as `100644`. */
interface Version {
  path: string;
  blob: string;
  mode: string;
}

/** An added file has no `before`, and a deleted one no `after`. A renamed one has two paths. */
export interface FileChange {
  /** Its latest. */
  path: string;
  before?: Version | undefined;
  after?: Version | undefined;
}

export interface LineCounts {
  added: number;
  removed: number;
}

/** Past the limit, git finds only the renames that changed nothing. */
const COMPARE = ["diff-tree", "-r", "-z", "--find-renames", "-l1000"];
const ABSENT = "000000";
/** More context than any file has lines. */
const WHOLE_FILE = "--unified=100000000";

/** It reads no file, except to match added ones with deleted ones. */
export async function listFileChanges(store: Store, from: string, to: string): Promise<FileChange[]> {
  if (from === to) return [];
  const records = splitRecords(await store.reader([...COMPARE, "--raw", from, to])).values();
  const next = (): string => records.next().value ?? "";
  const version = (path: string, mode = ABSENT, blob = ""): Version | undefined =>
    mode === ABSENT ? undefined : { path, blob, mode };

  return Array.from(records, (record) => {
    const [oldMode, newMode, oldBlob, newBlob, status] = record.slice(1).split(" ");
    const oldPath = next();
    const path = status?.startsWith("R") ? next() : oldPath;
    return { path, before: version(oldPath, oldMode, oldBlob), after: version(path, newMode, newBlob) };
  });
}

/** In the order of `listFileChanges`. A binary file has null. */
export async function countChangedLines(
  store: Store,
  from: string,
  to: string,
): Promise<(LineCounts | null)[]> {
  if (from === to) return [];
  const records = splitRecords(await store.reader([...COMPARE, "--numstat", from, to])).values();
  return Array.from(records, (record) => {
    const [added, removed] = record.split("\t");
    // A rename has its two paths in records of their own.
    if (record === `${added}\t${removed}\t`) for (let paths = 0; paths < 2; paths++) records.next();
    return added === "-" ? null : { added: Number(added), removed: Number(removed) };
  });
}

/** Undefined if the store neither has it nor can borrow it. */
export async function sizeOfBlob({ objects, reader }: Store, blob: string): Promise<number | undefined> {
  if (objects.owns(blob)) return objects.sizeOf(blob);
  const size = await reader(["cat-file", "--batch-check=%(objectsize)"], { input: `${blob}\n` });
  return /^\d+$/.test(size.toString().trim()) ? Number(size.toString()) : undefined;
}

/**
 * Every line of two versions of a file, each after a space, `-` or `+`. A line with `\` follows one that has no
 * line end. Undefined if either version is binary.
 */
export async function compareBlobs(
  store: Store,
  before: string | undefined,
  after: string | undefined,
): Promise<string[] | undefined> {
  if (before && after && before !== after) {
    const patch = (await store.reader(["diff", WHOLE_FILE, before, after])).toString();
    const hunk = patch.indexOf("\n@@ ");
    return hunk === -1 ? undefined : patch.slice(hunk).split("\n").slice(2, -1);
  }

  const blob = after ?? before ?? "";
  const bytes = store.objects.readOwn(blob) ?? (await store.reader(["cat-file", "blob", blob]));
  // As git tells a binary file.
  if (bytes.subarray(0, 8000).includes(0)) return undefined;
  const sign = before === after ? " " : after ? "+" : "-";
  const lines = bytes.toString().split("\n");
  const last = lines.pop();
  return [...lines.map((line) => sign + line), ...(last ? [sign + last, "\\"] : [])];
}
