// The workers here are scripted.
import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { block, createProject, fact } from "../support/project.ts";
import { sampleRun } from "../support/sample-run.ts";
import { runFlow, scriptedWorker, workflowFile } from "../support/scripted.ts";

const TRUE = block([fact("a.txt", 1, "one")]);
const JOB = { name: "look", prompt: "Look." };
const eventsIn = (text) => text.split("\n").map((line) => JSON.parse(line));

function scripted(script) {
  const project = createProject({ "a.txt": "one\n" });
  return { project, worker: scriptedWorker(project, script) };
}

test("the timeline tells a run in order, and --errors keeps only what went wrong", async () => {
  const { project, env, run } = await sampleRun();
  await project.agent(["resume", "--approve"], { env });

  const { stdout, stderr, exitCode } = await project.agent(["logs"]);
  expect({ stderr, exitCode }).toEqual({ stderr: "", exitCode: 0 });
  expect(stdout).toMatch(
    new RegExp(`^\\d{4}-\\d\\d-\\d\\d\n\\d\\d:\\d\\d:\\d\\d ▸ fix-cart: run ${run.run}\n`),
  );
  expect(stdout).toMatch(
    /read src\/cart.*WRONG_LINES.*diagnose accepted.*expected 6, found 3.*waits for approval.*Run paused.*review approved.*Run accepted: 21,000 tokens, at least \$0\.15/s,
  );
  expect(stdout).not.toContain("Find the cause");
  expect((await project.agent(["logs", "--verbose"])).stdout).toContain("Find the cause");

  const errors = (await project.agent(["logs", run.run.slice(0, 4), "--errors"])).stdout;
  expect(
    [...errors.matchAll(/(\S+): Attempt 1 rejected \((\w+)\)/g)].map(([, key, why]) => `${key} ${why}`),
  ).toEqual(["diagnose facts", "work/patch scope", "work/patch facts", "work/patch checks"]);
  expect(errors).toContain("expected 6, found 3");
  expect(errors).not.toContain("✓");

  expect(eventsIn((await project.agent(["logs", "--json"])).stdout)).toEqual(run.events());
  const failures = eventsIn((await project.agent(["logs", "--json", "--errors"])).stdout);
  expect(failures.map(({ type }) => type)).toEqual(["attempt.judged", "check.finished", "attempt.judged"]);
});

test("--errors lists every false claim and a crashed worker, and no escape code reaches the terminal", async () => {
  const lies = Array.from({ length: 30 }, (_, index) => fact(`\u001b]0;title\u0007gone${index}`, 1, "x"));
  const { project } = scripted({ look: block(lies), crash: { run: "echo out of memory", exit: 9 } });
  await runFlow(project, [
    { ...JOB, retries: 0, continueOnFailure: true },
    { name: "crash", prompt: "Go." },
  ]);
  const { stdout } = await project.agent(["logs", "--errors"]);
  expect(stdout.match(/rejected \(facts\)/g)).toHaveLength(30);
  expect(stdout).toMatch(/crash: Attempt 1 gave no answer \(worker\).*out of memory.*Run failed at crash/s);
  expect(stdout + (await project.agent(["logs", "--verbose"])).stdout).not.toMatch(/[^\P{Cc}\n\t]/u);
});

test.each(["finishes", "is killed"])(
  "--follow prints events as they come, and ends when the run %s",
  async (end) => {
    const { project, worker } = scripted({});
    const gate = join(project.scratch, "go");
    worker.rescript({ look: { waitFor: gate, answer: TRUE } });
    const running = project.agent(["run", workflowFile(project, [JOB])]);
    await worker.called();
    expect((await project.agent(["logs"])).stderr).toContain("still going");

    const following = project.agent(["logs", "--follow"]);
    let seen = "";
    following.stdout.on("data", (chunk) => (seen += chunk));
    await vi.waitFor(() => expect(seen).toContain("look: scripted"), { timeout: 60_000 });
    if (end === "is killed") running.kill("SIGKILL");
    writeFileSync(gate, "");

    const { stdout, stderr, exitCode } = await following;
    expect(exitCode).toBe(0);
    expect(stdout.match(/look: scripted/g)).toHaveLength(1);
    expect(stdout.includes("Run accepted")).toBe(end === "finishes");
    expect(stderr.includes("it was killed")).toBe(end === "is killed");
    await running;
  },
);

test("a journal from another machine reads the same, with or without its payloads, however it was saved", async () => {
  const { project } = scripted({ look: `${"long ".repeat(5000)}\n${TRUE}` });
  const { journal } = await runFlow(project, [JOB]);
  const { stdout: original, stderr } = await project.agent(["logs", "--errors"]);
  expect({ original, stderr }).toEqual({ original: "", stderr: expect.stringMatching(/^Nothing .*$/) });
  const timeline = (await project.agent(["logs"])).stdout;

  const elsewhere = createProject();
  cpSync(dirname(journal), join(elsewhere.root, "whole"), { recursive: true });
  elsewhere.write({
    "alone/run.jsonl": `\ufeff${readFileSync(journal, "utf8").replaceAll("\n", "\r\n")}\r\n\r\n`,
  });
  for (const path of ["whole", "whole/journal.jsonl", "alone/run.jsonl"]) {
    expect((await elsewhere.agent(["logs", path, "--follow"])).stdout).toBe(timeline);
  }
  expect((await elsewhere.agent(["logs", "whole", "--json"])).stdout).toContain("long long");
  expect((await elsewhere.agent(["logs", "alone/run.jsonl", "--verbose"])).stdout).toContain(
    "[missing: blobs/",
  );
  expect(readdirSync(join(elsewhere.root, "alone"))).toEqual(["run.jsonl"]);
});

test("damage is named by its line after what came before it, and a newer format by its version", async () => {
  const { project } = scripted({ look: TRUE });
  const { journal, run } = await runFlow(project, [JOB]);
  const lines = readFileSync(journal, "utf8").split("\n").slice(0, -1);
  project.write({
    "newer.jsonl": `${lines[0].replace('"v":1', '"v":2')}\n`,
    "torn.jsonl": lines.join("\n").slice(0, -9),
    "empty.jsonl": "",
  });
  appendFileSync(journal, "not json\n");

  const damaged = await project.agent(["logs", run]);
  expect(damaged.stdout).toContain("look accepted");
  expect(damaged).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`damaged at line ${lines.length + 1}`),
  });
  expect(await project.agent(["logs", "newer.jsonl"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("format version 2"),
  });
  expect(await project.agent(["logs", "torn.jsonl"])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("last line is incomplete"),
  });
  for (const [reference, message] of [
    ["empty.jsonl", "holds no whole event"],
    ["gone.jsonl", "no journal file at gone.jsonl"],
    ["nosuchrun", 'no run "nosuchrun"'],
    // With no id, the damaged run may be the latest.
    ["--errors", "give its id"],
  ]) {
    expect(await project.agent(["logs", reference])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(message),
    });
  }
});

test("a conversation's timeline has both sides", async () => {
  const { project } = scripted({ "*": "It holds one line." });
  await project.agent(["-p", "What is in a.txt?"]);
  expect((await project.agent(["logs"])).stdout).toMatch(
    /Conversation .*What is in a\.txt\?.*It holds one line\./s,
  );
});
