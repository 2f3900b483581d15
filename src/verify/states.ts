import { UsageError } from "../text/usage-error.ts";
import type { DocumentStates } from "./check-documents.ts";
import { diskFiles } from "./files/disk.ts";
import type { Files } from "./files/files.ts";
import { filesAt, findRepository, type Repository, requireRepository } from "./files/repository.ts";

export interface Revisions {
  /** The commit at which cited files are read, in place of the disk. */
  rev?: string | undefined;
  /** The commit at which facts with `at: "before"` are read. */
  before?: string | undefined;
}

/** The files that claims about `root` are held to. Git is asked only when a commit is named. */
export async function statesOf(
  root: string,
  revisions: Revisions,
  known?: Repository,
): Promise<DocumentStates> {
  const required = async (flag: keyof Revisions): Promise<Files | undefined> => {
    const rev = revisions[flag];
    if (rev === undefined) return undefined;
    const files = await filesAt(known ?? requireRepository(root), rev);
    if (!files) throw new UsageError(`--${flag} ${rev} names no commit of this repository.`);
    return files;
  };
  return {
    after: (await required("rev")) ?? diskFiles(root),
    before: await required("before"),
    async pinned(rev) {
      const repository = known ?? findRepository(root);
      return repository && filesAt(repository, rev);
    },
  };
}
