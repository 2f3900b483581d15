// Where the user's checkout differs from what is committed.
import { formatList } from "../../text/format.ts";
import { projectFolder } from "./ignored-entries.ts";
import { looksLikeSource } from "./ignored-kinds.ts";
import { SUBMODULE_MODE, type UserRepository } from "../scan/user-repository.ts";
import { splitRecords } from "../store/path-bytes.ts";

/** The changed files, and the new ones that look like code, as paths from the top of the repository. */
export async function uncommittedWork({ git, top }: UserRepository, pathspec: string): Promise<string[]> {
  const args = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", pathspec];
  return splitRecords(await git(args, { cwd: top }))
    .filter((row) => !row.startsWith("??") || looksLikeSource(row.slice("?? ".length)))
    .map((row) => row.slice("?? ".length));
}

/**
 * The copy of a workspace in a subfolder gets the rest of the repository as it is on the disk. So `commit` can be
 * proved there only if that rest is as the commit has it.
 */
export async function whySurroundingsDiffer(
  repository: UserRepository,
  root: string,
  commit: string,
): Promise<string | undefined> {
  const { git, top, prefix } = repository;
  if (prefix === "" || projectFolder({ root, top }) !== top) return undefined;
  const beside = `:(exclude,literal)${prefix}`;
  const [uncommitted, committed] = await Promise.all([
    uncommittedWork(repository, beside),
    git(["diff-tree", "-r", "-z", "--name-only", "HEAD", commit, "--", beside], { cwd: top }),
  ]);
  const paths = [...new Set([...uncommitted, ...splitRecords(committed)])];
  if (paths.length === 0) return undefined;
  return `The tests would get these files outside ${prefix} as you have them, and not as the branch has: ${formatList(paths)}. Make them the same, as with \`git stash -u\`, or run the backlog in ${top}.`;
}

/** A commit's snapshot has its submodules as they are on the disk, so they must be as the commit has them. */
export async function whySubmodulesDiffer(
  { git }: UserRepository,
  commit: string,
): Promise<string | undefined> {
  const args = ["diff-index", "-z", "--no-renames", "--relative", "--ignore-submodules=untracked", commit];
  // Each path follows a record that begins with its two modes.
  const records = splitRecords(await git(args));
  const paths = records.filter(
    (_, at) => at % 2 === 1 && records[at - 1]?.slice(1).split(" ", 2).includes(SUBMODULE_MODE),
  );
  if (paths.length === 0) return undefined;
  return `The tests would get these submodules as you have them, and not as the branch has: ${formatList(paths)}. Commit or stash your work in them, or run \`git submodule update\`.`;
}
