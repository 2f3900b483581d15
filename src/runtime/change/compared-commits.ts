import { asLine } from "../../process/git.ts";
import { quote } from "../../text/nearest.ts";
import { UsageError } from "../../text/usage-error.ts";
import { commitOf } from "../../workspace/repository/revision.ts";
import { UserRepository } from "../../workspace/scan/user-repository.ts";

const DEEPEN =
  "This clone is shallow: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`.";

/** The commit at which the change begins, and the one at which it ends, unless it ends in the working files. */
export async function comparedCommits(
  repository: UserRepository,
  { base, rev }: { base?: string | undefined; rev?: string | undefined },
): Promise<{ from: string; to: string | undefined }> {
  const { git } = repository;
  const isShallow = async (): Promise<boolean> =>
    asLine(await git(["rev-parse", "--is-shallow-repository"])) === "true";

  async function find(name: string): Promise<string> {
    const commit = await commitOf(repository, name);
    if (commit !== undefined) return commit;
    if (name === "HEAD") throw new UsageError("This repository has no commit to compare with.");
    const remote =
      (await commitOf(repository, `origin/${name}`)) && `Did you mean ${quote(`origin/${name}`)}?`;
    const advice = remote ?? ((await isShallow()) ? DEEPEN : "");
    throw new UsageError(
      `${quote(name)} is not a branch, tag or commit of this repository. ${advice}`.trim(),
    );
  }

  const [start, end] = [await find(base ?? "HEAD"), await find(rev ?? "HEAD")];
  const from = asLine(await git(["merge-base", start, end], { accept: [1] }));
  if (from === "") {
    const advice = (await isShallow()) ? ` ${DEEPEN}` : "";
    throw new UsageError(
      `${quote(base ?? "HEAD")} and ${quote(rev ?? "HEAD")} have no commit in common.${advice}`,
    );
  }
  if (rev !== undefined && from === end) {
    throw new UsageError(
      `${quote(base ?? "HEAD")} holds ${quote(rev)} already. Name a base before it, such as ${quote(`${rev}~1`)}.`,
    );
  }
  return { from, to: rev === undefined ? undefined : end };
}
