import { join } from "node:path";
import { writeAtomically } from "../paths/write-atomically.ts";
import type { StampTerms } from "./scan/stamp.ts";
import type { UserRepository } from "./scan/user-repository.ts";
import type { Watch } from "./scan/watched-files.ts";
import { readIfPresent } from "./store/disk.ts";
import { toBytes } from "./store/path-bytes.ts";
import type { Snapshot, Workspace } from "./workspace.ts";

/** A stamp by these covers what `watch` does, the commit that is checked out, and git's own lists of what to ignore. */
export async function stampTerms(
  { store, place }: Workspace,
  snapshot: Snapshot,
  watch: Watch,
): Promise<StampTerms> {
  const { root, top, prefix, stateFolder, repository } = place;
  const rules = join(stateFolder, "stamp-rules");
  writeAtomically(rules, toBytes(watch.rules));
  const above = prefix.split("/").map((_, depth, names) => join(top, ...names.slice(0, depth), ".gitignore"));
  // This record goes when the snapshot is swept.
  const taken = join(stateFolder, "taken", snapshot);
  const others = [taken, ...above, ...(repository ? await filesOf(repository) : [join(root, ".git")])];
  return {
    root,
    top,
    store: store.folder,
    index: join(stateFolder, "index"),
    rules,
    forced: watch.forced,
    others,
  };
}

async function filesOf(repository: UserRepository): Promise<string[]> {
  const { gitDir, commonDir } = repository;
  const branch = /^ref: (.+)/.exec(readIfPresent(join(gitDir, "HEAD"))?.toString() ?? "")?.[1];
  const shared = [
    "config",
    "info/exclude",
    "packed-refs",
    "reftable/tables.list",
    ...(branch ? [branch] : []),
  ];
  return [
    ...["HEAD", "reftable/tables.list"].map((name) => join(gitDir, name)),
    ...shared.map((name) => join(commonDir, name)),
    (await repository.places()).excludes,
  ];
}
