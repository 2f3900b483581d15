// What becomes of the paths in a job that runs on another machine.
import type { Job } from "../../job/job.ts";
import { packageRoot } from "../../paths/package-root.ts";
import { UsageError } from "../../text/usage-error.ts";
import type { Phase, Workflow } from "../../workflow/model.ts";

/** The folders that every machine has, each at a path of its own. */
export interface Folders {
  /** Where harness-kit is installed, with the shipped workflows and their scripts. */
  package: string;
  workspace: string;
}

export const foldersOf = (workspace: string): Folders => ({ package: packageRoot(), workspace });

/** One may lie inside the other, and then the inner one is meant. */
const holderOf = (path: string, folders: Folders): keyof Folders | undefined =>
  (["package", "workspace"] as const)
    .toSorted((a, b) => folders[b].length - folders[a].length)
    .find((name) => `${path}/`.startsWith(`${folders[name]}/`));

/** The job, with checks and a server that name the same files on this machine as they did on the run's. */
export function relocate(job: Job, from: Folders, to: Folders): Job {
  function moved(word: string): string {
    const [option = ""] = /^[\w-]+=/.exec(word) ?? [];
    const path = word.slice(option.length);
    const name = holderOf(path, from);
    return name ? option + to[name] + path.slice(from[name].length) : word;
  }
  const command = (words: string | string[]): string | string[] =>
    typeof words === "string" ? words : words.map(moved);

  const checks = job.checks.map((check) => ({
    ...check,
    run: command(check.run),
    env: Object.fromEntries(Object.entries(check.env).map(([name, value]) => [name, moved(value)])),
  }));
  const tests = job.tests && { ...job.tests, run: command(job.tests.run) };
  return { ...job, checks, tests, serve: job.serve && { ...job.serve, command: command(job.serve.command) } };
}

/** The `folders.NAME` that the templates in a value read. */
function foldersIn(value: object): string[] {
  const tags = JSON.stringify(value).match(/\{\{.*?\}\}|\{%.*?%\}/g) ?? [];
  return tags.flatMap((tag) => tag.match(/(?<![\w.])folders\.(?:workflow|run|state)\b/g) ?? []);
}

/** Refuses a workflow with a job that needs a folder which no worker has, before earlier jobs are paid for. */
export function checkFolders({ name, file, phases }: Workflow, here: Folders): void {
  const travels = holderOf(file, here) !== undefined;

  function check(phase: Phase): void {
    if (phase.kind === "group") phase.phases.forEach(check);
    if (phase.kind === "use") checkFolders(phase.workflow, here);
    if (phase.kind !== "job") return;

    const { checks, tests, serve, ...rest } = phase;
    const inCommands = foldersIn([checks, tests, serve]).filter(
      (each) => each !== "folders.workflow" || !travels,
    );
    const [missing] = [...inCommands, ...foldersIn(rest)];
    if (missing === undefined) return;
    throw new UsageError(
      `${name} cannot run on remote workers: its job ${phase.name} uses ${missing}, a path that only this machine has. Run it with --no-temporal.`,
    );
  }
  phases.forEach(check);
}
