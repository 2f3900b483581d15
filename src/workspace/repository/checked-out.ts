import { lstatSync, rmSync } from "node:fs";
import { ignoresCase, respellings } from "../scan/spelling.ts";
import { parseEntries, SUBMODULE_MODE, UserRepository } from "../scan/user-repository.ts";
import { locate, readStorable } from "../store/disk.ts";
import { joinRecords, splitRecords } from "../store/path-bytes.ts";
import type { Edits, Entry } from "../store/trees.ts";
import { type Snapshot, Workspace } from "../workspace.ts";
import { entriesOf } from "./uncommitted.ts";

const NO_MODE = "000000";

/**
 * The files as they would be on the disk with `commit` checked out: with this checkout's line endings and filters,
 * and with submodules as they are now. `now` is the snapshot of the disk. Files that git is told to overlook, and
 * untracked repositories, stay as they are on the disk, as in a real checkout, unless `exact` is set.
 */
export async function asCheckedOut(
  workspace: Workspace,
  repository: UserRepository,
  commit: string,
  now: Snapshot,
  { exact = false }: { exact?: boolean } = {},
): Promise<Snapshot> {
  const { store } = workspace;
  const { git, prefix, top } = repository;
  const [untracked, differences] = await Promise.all([
    git(["ls-files", "-z", "--others", "--exclude-standard"]).then(splitRecords),
    git(["diff-index", "-z", "--no-renames", "--relative", "--ignore-submodules", commit]).then(splitRecords),
  ]);
  // Git names an untracked repository by its folder alone.
  const clones = exact ? untracked.filter((path) => path.endsWith("/")) : [];
  const inClones = (clones.length > 0 ? await workspace.paths(now) : []).filter((path) =>
    clones.some((folder) => path.startsWith(folder)),
  );
  const respelled = await respelledIn(workspace, repository, now);
  const edits: Edits = new Map(
    [...untracked, ...inClones, ...respelled.values()].map((path) => [path, undefined]),
  );
  const wanted = new Map<string, Entry>();
  for (const [path, entry] of respelled.size > 0 ? await entriesOf(repository, commit) : []) {
    if (respelled.has(path)) wanted.set(path, entry);
  }
  for (let at = 0; at < differences.length; at += 2) {
    const [[mode = "", , id = ""], path = ""] = [
      differences[at]?.slice(1).split(" ") ?? [],
      differences[at + 1],
    ];
    if (mode === NO_MODE) edits.set(path, undefined);
    else if (mode !== SUBMODULE_MODE) wanted.set(path, { mode, id });
  }
  for (const [path, entry] of exact ? await overlookedIn(repository, commit) : []) wanted.set(path, entry);
  if (wanted.size === 0) return store.trees.edit(now, edits);

  const [index, folder] = [store.scratch(), store.scratch()];
  // A partial clone fetches the old versions now, as it would for any checkout.
  const apart = { cwd: top, env: { GIT_INDEX_FILE: index, GIT_NO_LAZY_FETCH: undefined } };
  const settings = ["-c", "core.splitIndex=false", "-c", "core.hooksPath=/dev/null"];
  try {
    const input = joinRecords([...wanted].map(([path, { mode, id }]) => `${mode} ${id}\t${prefix}${path}`));
    await git([...settings, "update-index", "-z", "--index-info"], { ...apart, input });
    await git([...settings, "checkout-index", "--all", `--prefix=${folder}/`], apart);
    for (const path of wanted.keys()) {
      const file = locate(folder, prefix + path);
      const stored = readStorable(file, lstatSync(file));
      edits.set(path, stored && { mode: stored.mode, id: store.objects.write("blob", stored.content) });
    }
  } finally {
    for (const path of [index, folder]) rmSync(path, { recursive: true, force: true });
  }
  return store.trees.edit(now, edits);
}

/** On a disk that ignores case, git takes a file for unchanged when only its name's spelling has changed. */
async function respelledIn(
  workspace: Workspace,
  repository: UserRepository,
  now: Snapshot,
): Promise<Map<string, string>> {
  if (!ignoresCase(repository.commonDir)) return new Map();
  return respellings([...(await repository.tracked()).keys()], await workspace.paths(now));
}

/** The commit's version of each file that is marked assume-unchanged or skip-worktree, as a sparse checkout does. */
async function overlookedIn({ git }: UserRepository, commit: string): Promise<[string, Entry][]> {
  const rows = splitRecords(await git(["ls-files", "-z", "-v"]));
  const paths = new Set(rows.filter((row) => /^[hSs]/.test(row)).map((row) => row.slice("S ".length)));
  if (paths.size === 0) return [];
  const entries = parseEntries(await git(["ls-tree", "-rz", commit]));
  return [...entries].filter(([path, { mode }]) => paths.has(path) && mode !== SUBMODULE_MODE);
}
