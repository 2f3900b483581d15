// Where the user's checkout differs from what is committed.
import { formatList } from "../../text/format.ts";
import { projectFolder } from "./ignored-entries.ts";
import { looksLikeSource } from "./ignored-kinds.ts";
import type { UserRepository } from "../scan/user-repository.ts";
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
export async function whyNotProvable(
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
