// Whatever the user and a worker do, and wherever the harness is killed, nothing that the user wrote is lost.
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { packageRoot } from "../support/project.ts";
import { scriptedWorker } from "../support/scripted.ts";
import { describeDisk } from "../workspace/open.ts";
import { answer, gitState, installedProject, lines } from "./setting.ts";

const PATHS = ["src/a.js", "src/b.js", "src/new.js", "README.md", ".env", "node_modules/dep/index.js"];
const GIT = {
  stage: ["add", "--all"],
  commit: ["commit", "--allow-empty", "--message", "Mine"],
  stash: ["stash", "--include-untracked"],
  switch: ["switch", "--force-create", "other"],
};

const userActions = fc.array(
  fc.oneof(
    { weight: 2, arbitrary: fc.record({ edit: fc.constantFrom(...PATHS), atTop: fc.boolean() }) },
    { weight: 1, arbitrary: fc.record({ git: fc.constantFrom(...Object.keys(GIT)) }) },
  ),
  { minLength: 1, maxLength: 4 },
);
const WIPES = [
  "git reset -q --hard",
  "git clean -fdxq",
  "git stash -uq",
  "git commit -qam worker",
  "echo worker > .env",
  "echo worker > README.md",
];
const scenario = fc.record({
  before: userActions,
  during: userActions,
  afterKill: userActions,
  worker: fc.subarray(WIPES, { maxLength: 3 }),
  // Landing makes about twenty changes to the user's files, and the job several times as many to the state.
  kill: fc.oneof(
    fc.tuple(fc.constant("root"), fc.integer({ min: 1, max: 20 })),
    fc.tuple(fc.constant("state"), fc.integer({ min: 1, max: 260 })),
  ),
});
const WORK = "for file in src/a.js src/b.js src/made.js; do echo worker >> $file; done";

async function play({ before, during, afterKill, worker, kill: [below, at] }) {
  const project = installedProject({ "src/b.js": lines() });
  const written = [];
  function act(actions) {
    for (const { edit, atTop, git } of actions) {
      if (git) project.git(...GIT[git]);
      else {
        const line = `user ${written.length}.`;
        written.push(line);
        if (atTop && project.exists(edit)) project.write({ [edit]: `${line}\n${project.read(edit)}` });
        else appendFileSync(join(project.root, edit), `${line}\n`);
      }
    }
    return gitState(project);
  }

  act(before);
  const go = join(project.scratch, "go");
  const script = scriptedWorker(project, {
    "*": [{ run: [...worker, WORK].join("; "), waitFor: go, answer }, answer],
  });
  const preload = join(packageRoot, "test/support/programs/file-fault.js");
  const env = {
    FILE_FAULT: `kill:${at}`,
    FILE_FAULT_BELOW: below === "root" ? project.root : project.env.HARNESS_HOME,
  };
  const program = [join(packageRoot, "bin/harness-agent.js"), "dispatch", "Work.", "--write", "src"];
  let ended = false;
  const running = project
    .exec("node", ["--import", preload, ...program], { env })
    .finally(() => (ended = true));
  await expect.poll(() => ended || script.calls().length > 0, { timeout: 60_000 }).toBe(true);
  let git = act(during);
  writeFileSync(go, "");

  let result = await running;
  const killed = result.signal === "SIGKILL";
  if (killed) {
    git = act(afterKill);
    // A worker that is told of a wipe and repeats it is taken at its word, which is not what is tried here.
    script.rescript({ "*": answer });
    const { stdout } = await project.agent(["runs", "--json"]);
    result = await project.agent(stdout.includes("dispatch") ? ["resume"] : program.slice(1));
  }

  const stashes = project.git("stash", "list", "--format=%H").split("\n").filter(Boolean);
  const stored =
    project.git("log", "--all", ...stashes, "--patch", "-m", "--root") + project.git("diff", "--cached");
  const everywhere = JSON.stringify(describeDisk(project.root)) + stored;
  expect(
    {
      exit: result.exitCode,
      lost: written.filter((line) => !everywhere.includes(line)),
      git: gitState(project),
    },
    result.stderr,
  ).toEqual({ exit: 0, lost: [], git });
  expect(everywhere).not.toContain("<<<<<<<");
  expect(project.read(".env")).not.toContain("worker");
  return killed;
}

test(
  "every line that the user wrote is in their files, or where they put it",
  { timeout: 10 * 60_000 },
  async () => {
    let kills = 0;
    const property = fc.asyncProperty(scenario, async (each) => {
      if (await play(each)) kills += 1;
    });
    await fc.assert(property, { seed: 15, numRuns: 20, endOnFailure: true });
    expect(kills).toBeGreaterThan(5);
  },
);
