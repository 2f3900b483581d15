// A project, a list of tasks and a scripted worker, for the tests of the backlog's engine.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { block, createProject, fact } from "../support/project.ts";
import { runJson, scriptedWorker } from "../support/scripted.ts";

/** A suite that costs next to nothing. It fails once both `left` and `right` exist. */
export const QUICK = "! { test -e left && test -e right; }";

export const done = (write, { summary = "Done.", ...rest } = {}) => ({
  write,
  answer: block([fact("README.md", 1, "# Shop")], { currentWork: summary, ...rest.block }),
  ...rest,
});

export const blocked = (why) => ({ answer: block([], { blocked: why }) });

/** `tasks` maps each id to its turns, or to `{ turns, ...task }`. A task with no turns adds a file named after it. */
export function night(tasks, { files = {}, test = QUICK, config = {}, names } = {}) {
  const project = createProject({ "README.md": "# Shop\n", "notes.txt": "one\n", ...files });
  const entries = Object.entries(tasks).map(([id, given]) => {
    const { turns = [done({ [`${id}.txt`]: `${id}\n` })], ...task } = Array.isArray(given)
      ? { turns: given }
      : given;
    return { turns, task: { id, title: `Do ${id}`, ...task } };
  });
  const script = Object.fromEntries(entries.map(({ turns }, index) => [`tasks#${index + 1}/task`, turns]));
  const worker = scriptedWorker(project, script, { config, names });
  const source = join(project.scratch, "tasks.json");
  writeFileSync(source, JSON.stringify(entries.map(({ task }) => task)));

  const args = ["backlog", source, ...(test ? ["--test", test] : [])];
  const withTasks = (run) => ({
    ...run,
    task: (id) => run.tasks.find((task) => task.id === id),
    statuses: Object.fromEntries(run.tasks.map(({ id, status }) => [id, status])),
  });
  return {
    project,
    worker,
    script,
    source,
    args,
    start: (...flags) => runJson(project, [...args, ...flags]).then(withTasks),
    resume: (...flags) => runJson(project, ["resume", ...flags]).then(withTasks),
    callsOf: (id) =>
      worker.calls().filter(({ key }) => key.startsWith(`tasks#${Object.keys(tasks).indexOf(id) + 1}/`)),
    /** The tasks that a branch's trailers name, the oldest first. */
    landedOn: (branch) =>
      project
        .git("log", "--reverse", "--format=%(trailers:key=Harness-Task,valueonly)", branch)
        .split("\n")
        .filter(Boolean),
  };
}

/** A turn's `run` that waits, for up to a minute, until this command passes in the user's own folder. */
export const until = (command) =>
  `cd "$HOME/../project"; tries=0; until ${command}; do test $((tries += 1)) -lt 600 || exit 1; sleep 0.1; done`;

/** The same, until the task `id` is on the branch `night`. */
export const untilLanded = (id) => until(`git log night --format=%B | grep -qx 'Harness-Task: ${id}'`);
