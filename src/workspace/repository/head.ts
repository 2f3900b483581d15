import { join } from "node:path";
import { asLine } from "../../process/git.ts";
import { readIfPresent } from "../store/disk.ts";
import type { Workspace } from "../workspace.ts";

/** The branch that is checked out, or `HEAD` when none is. Undefined outside a repository. */
export async function currentBranch({ place: { repository } }: Workspace): Promise<string | undefined> {
  const head = repository && readIfPresent(join(repository.gitDir, "HEAD"))?.toString().trim();
  if (!repository || head === undefined) return undefined;
  // With reftables the file holds only this placeholder.
  const ref =
    head === "ref: refs/heads/.invalid"
      ? asLine(await repository.git(["symbolic-ref", "--quiet", "HEAD"], { accept: [1] }))
      : head;
  return /refs\/heads\/(.+)$/.exec(ref)?.[1] ?? "HEAD";
}
