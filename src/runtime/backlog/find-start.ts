// Where a backlog's branch begins, and which of its tasks are on it already.
import { asLine } from "../../process/git.ts";
import { printable } from "../../text/text.ts";
import { UsageError } from "../../text/usage-error.ts";
import { asSubject } from "../../workspace/repository/commit-message.ts";
import { branchInTheWay, readBranch, taskCommits } from "../../workspace/repository/task-branch.ts";
import {
  uncommittedWork,
  whySurroundingsDiffer,
  whySubmodulesDiffer,
} from "../../workspace/copies/checkout-differences.ts";
import { UserRepository } from "../../workspace/scan/user-repository.ts";
import type { Task } from "./tasks/task.ts";

export interface Start {
  commit: string;
  /** The commit of each task that has landed, by its id. */
  landed: Map<string, string>;
  /** The files in the workspace whose changes the branch does not get. */
  uncommitted: string[];
}

export async function findStart(
  root: string,
  branch: string | undefined,
  tasks: readonly Task[],
): Promise<Start> {
  const repository = await UserRepository.find(root);
  if (!repository) throw new UsageError(`A backlog lands on a branch, and ${root} is in no git repository.`);
  const head = await repository.head();
  if (head === null) throw new UsageError("A backlog's branch starts at HEAD, and there is no commit yet.");
  for (const role of ["AUTHOR", "COMMITTER"]) {
    if ((await repository.git(["var", `GIT_${role}_IDENT`], { accept: [128] })).length > 0) continue;
    throw new UsageError("Git cannot commit without a name. Set user.name and user.email with `git config`.");
  }

  const found = branch === undefined ? undefined : await readNamed(repository, branch);
  if (found?.inUse !== undefined) {
    throw new UsageError(
      `The branch ${branch} is ${found.inUse}, and a backlog never changes your files. Switch to another, or name another with --branch.`,
    );
  }
  const name = branch ?? "harness/RUN";
  const other = await branchInTheWay(repository, name);
  if (other !== undefined) {
    throw new UsageError(
      `Git cannot have a branch ${name} beside your ${other}. Name another with --branch.`,
    );
  }
  const commit = found?.commit ?? head;
  const obstacle =
    (await whySurroundingsDiffer(repository, root, commit)) ??
    (await whySubmodulesDiffer(repository, commit));
  if (obstacle) throw new UsageError(printable(obstacle));
  const { prefix } = repository;
  const uncommitted = await uncommittedWork(repository, `:(literal)${prefix || "."}`);
  return {
    commit,
    landed: found ? await landedOn(repository, commit, head, tasks) : new Map(),
    uncommitted: uncommitted.map((path) => path.slice(prefix.length)),
  };
}

async function readNamed(repository: UserRepository, branch: string): ReturnType<typeof readBranch> {
  const valid = asLine(await repository.git(["check-ref-format", "--branch", branch], { accept: [128] }));
  if (valid !== branch) throw new UsageError(`${JSON.stringify(branch)} cannot be the name of a branch.`);
  return readBranch(repository, branch);
}

/** An older list may have used the same ids, so a commit that HEAD has too counts only if it has the task's title. */
async function landedOn(
  repository: UserRepository,
  tip: string,
  head: string,
  tasks: readonly Task[],
): Promise<Start["landed"]> {
  const subjects = new Map(tasks.map(({ id, title }) => [id, asSubject(title)]));
  const sameTitle = (await taskCommits(repository, [tip])).filter(
    ({ task, subject }) => subjects.get(task) === subject,
  );
  const own = await taskCommits(repository, [tip, `^${head}`]);
  return new Map([...sameTitle, ...own].map(({ task, commit }) => [task, commit]));
}
