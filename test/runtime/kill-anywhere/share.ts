// Promise 5: a run survives kill -9 at any moment.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "vitest";
import { isRunning } from "../../support/processes.ts";
import { block, createProject, fact, packageRoot } from "../../support/project.ts";
import { scriptedWorker, workflowFile } from "../../support/scripted.ts";

const answer = block([fact("keep.txt", 1, "keep")]);

const phases = [
  {
    name: "rounds",
    repeat: { max: 3, until: "round == 2" },
    phases: [
      { name: "grow", prompt: "Round {{ round }}.", write: ["src/log.txt"], checks: ["test -s src/log.txt"] },
    ],
  },
  { name: "doomed", prompt: "Fail.", write: ["src/**"], retries: 0, continueOnFailure: true },
  {
    name: "each",
    forEach: '["a", "b"]',
    parallel: 2,
    phases: [{ name: "make", prompt: "{{ item }}", write: ["src/**"], checks: ["true"] }],
  },
  { name: "sum", command: "cat src/a.txt src/b.txt >> src/log.txt", humanConfirm: true },
  { name: "last", prompt: "Finish.", write: ["src/**"] },
];

// A turn that appends would show in the files if it ran twice. The items only write, because the kill that
// follows an event of one can land in the middle of the other's turn.
const script = {
  "rounds#1/grow": [
    { run: "echo 1 >> src/log.txt; echo stray >> dirty.txt", answer },
    { run: "echo 1b >> src/log.txt", answer },
  ],
  "rounds#2/grow": { run: "echo 2 >> src/log.txt", answer },
  doomed: { run: "echo doomed >> src/log.txt", answer: "No block." },
  "each#1/make": { write: { "src/a.txt": "a\n" }, answer },
  "each#2/make": { write: { "src/b.txt": "b\n" }, answer },
  last: { run: "echo last >> src/log.txt", answer },
};

const turnOf = ({ key, attempt }) => [key, attempt].join(" ");

function journalOf(project) {
  const runs = join(project.env.HARNESS_HOME, "runs");
  const text = readFileSync(join(runs, readdirSync(runs)[0], "journal.jsonl"), "utf8");
  return text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Takes the workflow to its end. The process that writes event `killAfter` dies there. */
async function runThrough(killAfter) {
  const project = createProject({
    "keep.txt": "keep\n",
    "dirty.txt": "committed\n",
    "staged.txt": "committed\n",
    "src/log.txt": "",
  });
  project.write({ "staged.txt": "staged\n" });
  project.git("add", "staged.txt");
  project.write({
    "dirty.txt": "unstaged\n",
    "staged.txt": "staged, then edited\n",
    "untracked.txt": "untracked\n",
  });
  const index = readFileSync(join(project.root, ".git/index"));
  const worker = scriptedWorker(project, script);

  const preload = join(packageRoot, "test/support/programs/journal-fault.js");
  const agent = (args) =>
    project.exec("node", ["--import", preload, join(packageRoot, "bin/harness-agent.js"), ...args], {
      env: { JOURNAL_FAULT: `kill:${killAfter}` },
    });
  const endings = [];
  let next = ["run", workflowFile(project, phases)];
  let atKill = { events: [], calls: 0 };
  while (endings.length < 4 && endings.at(-1) !== 0) {
    const { exitCode, signal } = await agent(next);
    endings.push(signal ?? exitCode);
    if (signal) atKill = { events: journalOf(project), calls: worker.calls().length };
    next = exitCode === 3 ? ["resume", "--approve"] : ["resume"];
  }

  const paths = readdirSync(project.root, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && !entry.parentPath.includes(".git"),
  );
  const tree = Object.fromEntries(
    paths.map(({ parentPath, name }) => [name, readFileSync(join(parentPath, name), "utf8")]),
  );
  const answered = atKill.events.filter(({ type }) => type === "attempt.answered").map(turnOf);
  return {
    endings,
    tree,
    events: journalOf(project),
    paidTwice: worker
      .calls()
      .slice(atKill.calls)
      .map(turnOf)
      .filter((turn) => answered.includes(turn)),
    survivors: worker.calls().filter(({ pid }) => isRunning(pid)),
    indexUntouched: readFileSync(join(project.root, ".git/index")).equals(index),
  };
}

/** The events are dealt out among the test files of this folder, so that they can run side by side. */
const SHARES = readdirSync(new URL(".", import.meta.url)).filter((name) => name.endsWith(".test.ts")).length;

/** `file` is the URL of a test file, whose name is the number of its share. */
export async function expectEachKillSurvived(file) {
  const number = parseInt(basename(file));
  const whole = await runThrough(0);
  expect(whole.endings).toEqual([3, 0]);
  expect(whole.tree).toEqual({
    "keep.txt": "keep\n",
    "dirty.txt": "unstaged\n",
    "staged.txt": "staged, then edited\n",
    "untracked.txt": "untracked\n",
    "a.txt": "a\n",
    "b.txt": "b\n",
    "log.txt": "1\n1b\n2\na\nb\nlast\n",
  });

  const share = whole.events.filter((_, index) => index % SHARES === number - 1);
  expect(share).not.toEqual([]);
  for (const { seq, type, key } of share) {
    const { endings, events, ...rest } = await runThrough(seq);
    const where = `killed after ${seq}, ${type} ${key ?? ""}`;
    expect({ where, killed: endings.includes("SIGKILL"), exit: endings.at(-1), ...rest }).toEqual({
      where,
      killed: true,
      exit: 0,
      tree: whole.tree,
      paidTwice: [],
      survivors: [],
      indexUntouched: true,
    });
    expect(events.filter((event) => event.type === "phase.settled")).toHaveLength(
      whole.events.filter((event) => event.type === "phase.settled").length,
    );
  }
}
