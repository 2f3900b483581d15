// Tells that a workspace is as it was, for far less than a scan costs a new process. No listing is read into memory.
import { createHash } from "node:crypto";
import { lstatSync, statSync } from "node:fs";
import { GitError, plainGit } from "../../process/git.ts";
import { locate, unlessAbsent } from "../store/disk.ts";
import { splitRecords } from "../store/path-bytes.ts";

/** Where times are kept in whole seconds, a file that changed this recently could change again with no new time. */
const COARSEST_TIME_MS = 2000;

/** All that a stamp is taken by, as plain JSON. */
export interface StampTerms {
  root: string;
  top: string;
  store: string;
  /** The saved index of `StatIndex`, which need not exist. */
  index: string;
  /** A file with the rules of a `Watch`, and the paths that it covers in spite of them. */
  rules: string;
  forced: string[];
  /** Any other files that are to be as they were. */
  others: string[];
}

/** It changes whenever a watched file does. Nothing where that cannot be promised. */
export async function stampOf({
  root,
  top,
  store,
  index,
  rules,
  forced,
  others,
}: StampTerms): Promise<string | undefined> {
  const git = plainGit(root, { GIT_DIR: store, GIT_WORK_TREE: top, GIT_INDEX_FILE: index });
  const listings = await Promise.all([
    git(["diff-files", "-z", "--name-only", "--relative"]),
    git(["ls-files", "-z", "--others", `--exclude-from=${rules}`]),
  ]).catch((error: unknown) => {
    // A scan does without an index that is damaged.
    if (!(error instanceof GitError)) throw error;
  });
  if (!listings) return undefined;
  const paths = [...listings.flatMap(splitRecords), ...forced];
  // Git has not looked into this nested repository.
  if (paths.some((path) => path.endsWith("/"))) return undefined;

  const quietly = { throwIfNoEntry: false } as const;
  const all = [
    ...paths.map((path) => unlessAbsent(() => lstatSync(locate(root, path), quietly))),
    ...[index, rules, ...others].map((file) => unlessAbsent(() => statSync(file, quietly))),
  ];
  const recently = Date.now() - COARSEST_TIME_MS;
  if (all.some((stats) => stats && stats.ctimeMs % 1000 === 0 && stats.ctimeMs > recently)) return undefined;
  const marks = all.map((stats) => stats && [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs]);
  return createHash("sha256")
    .update(JSON.stringify([paths, marks]))
    .digest("hex");
}
