// What the tests of copies share. The worker is a script.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { block, createProject, fact } from "../support/project.ts";
import { runJson, scriptedWorker } from "../support/scripted.ts";

export const lines = (first = "1", last = "7") => `${first}\n2\n3\n4\n5\n6\n${last}\n`;
export const answer = block([fact("keep.txt", 1, "keep")]);
export const FIX = "sed s/^1/fixed/ src/a.js > src/a.new; mv src/a.new src/a.js";

/** CI tries the promises both ways. A test reaches bubblewrap only if it declares it. */
export const BOTH_WAYS = [
  ["with no sandbox", []],
  ["in the sandbox", ["bwrap"]],
];

/** A repository with installed packages and a `.env`. */
export function installedProject(files = {}, options = {}) {
  return createProject(
    {
      ".gitignore": ".env*\nnode_modules\n.venv\ndist\n*.log\nlib/\n",
      "keep.txt": "keep\n",
      "README.md": "Read me\n",
      "package.json": "{}\n",
      "src/a.js": lines(),
      ".env": "MODE=real\n",
      "node_modules/dep/package.json": '{"version":"1.0.0"}',
      "node_modules/dep/index.js": "original\n",
      ...files,
    },
    options,
  );
}

/** `turns` are shell commands, one for each attempt. */
export function workerRunning(project, turns, config = {}) {
  return scriptedWorker(project, { "*": [turns].flat().map((run) => ({ run, answer })) }, { config });
}

export const dispatch = (project, ...flags) =>
  runJson(project, ["dispatch", "Work.", ...(flags.includes("--write") ? [] : ["--write", "src"]), ...flags]);

/** Starts a job whose first turn waits once it has run. `finish` lets it answer, and gives the run's result. */
export async function jobInProgress(project, [first, ...later], ...flags) {
  const go = join(project.scratch, "go");
  rmSync(go, { force: true });
  const worker = scriptedWorker(project, {
    "*": [{ run: first, waitFor: go, answer }, ...later.map((run) => ({ run, answer }))],
  });
  const calls = worker.calls().length;
  const running = dispatch(project, ...flags);
  await worker.called(calls + 1);
  return { worker, finish: () => (writeFileSync(go, ""), running) };
}

export const noticeCodes = (run) => run.events("notice").map(({ code }) => code);
export const faultCodes = (run) =>
  run.events("attempt.judged").map(({ faults }) => faults.map(({ code }) => code));

/** HEAD, the index, every ref and the configuration. */
export const gitState = (project) =>
  [
    ["for-each-ref"],
    ["rev-parse", "--symbolic-full-name", "HEAD"],
    ["ls-files", "--stage"],
    ["config", "--local", "--list"],
  ].map((args) => project.git(...args));
