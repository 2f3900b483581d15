import { posix } from "node:path";
import { asLine } from "../../process/git.ts";
import { parseEntries, SUBMODULE_MODE, UserRepository } from "../scan/user-repository.ts";
import { splitRecords } from "../store/path-bytes.ts";
import { EMPTY_TREE } from "../store/trees.ts";
import type { Snapshot, Workspace } from "../workspace.ts";

/** The workspace's files at a revision of the user's repository. Undefined when there is no such revision. */
export async function snapshotOfRevision(
  { place: { repository }, store }: Workspace,
  revision: string,
): Promise<Snapshot | undefined> {
  if (!repository) return undefined;
  const commit = await commitOf(repository, revision);
  if (commit === undefined) return undefined;
  const entries = [...parseEntries(await repository.git(["ls-tree", "-rz", commit]))];
  return store.trees.edit(EMPTY_TREE, new Map(entries.filter(([, { mode }]) => mode !== SUBMODULE_MODE)));
}

export async function commitOf({ git }: UserRepository, revision: string): Promise<string | undefined> {
  const question = ["rev-parse", "--quiet", "--verify", "--end-of-options", `${revision}^{commit}`];
  const commit = asLine(await git(question, { accept: [1, 128] }));
  return /^[0-9a-f]+$/.test(commit) ? commit : undefined;
}

/** What a commit changes that no snapshot holds: submodules, and files outside the workspace. */
export async function changedBeyondSnapshots(
  { git, top, prefix }: UserRepository,
  commit: string,
): Promise<string[]> {
  const options = ["-r", "-z", "--root", "--no-commit-id", "--no-renames", "--ignore-submodules=none"];
  const records = splitRecords(await git(["diff-tree", ...options, commit], { cwd: top })).values();
  return Array.from(records, (record) => ({
    modes: record.slice(1).split(" ", 2),
    path: records.next().value ?? "",
  }))
    .filter(({ modes, path }) => modes.includes(SUBMODULE_MODE) || !path.startsWith(prefix))
    .map(({ path }) => posix.relative(`/${prefix}`, `/${path}`));
}

/** The value of a commit's last trailer with this key. */
export async function trailerOf(
  { git }: UserRepository,
  commit: string,
  key: string,
): Promise<string | undefined> {
  const format = `--format=%(trailers:key=${key},valueonly,unfold)`;
  const values = await git(["log", "-1", "--no-show-signature", format, commit, "--"]);
  return values.toString().split("\n").findLast(Boolean);
}
