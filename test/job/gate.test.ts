import { describe, expect, it } from "vitest";
import { block, createProject, fact } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker, workflowFile } from "../support/scripted.ts";

const files = { "src/a.txt": "one\ntwo\nthree\n", "test/a.test": "expect 2\n" };
const one = fact("src/a.txt", 1, "one");
const job = (keys = {}) => [{ name: "job", prompt: "Do it.", ...keys }];
const fixes = { write: { "src/a.txt": "one\n2\nthree\n" }, answer: block([fact("src/a.txt", 2, "2")]) };

function setUp(turns, extra = {}) {
  const project = createProject({ ...files, ...extra });
  return { project, worker: scriptedWorker(project, { "*": turns }) };
}

describe("facts", () => {
  it("accepts a true quote, and gives the answer without its block", async () => {
    const { project } = setUp(`It starts with one.\n${block([one])}`);
    const run = await runJson(project, ["dispatch", "Look."]);
    expect(run).toMatchObject({ exitCode: 0, status: "accepted", reason: null, usage: { usd: null } });
    expect(run.phases).toMatchObject([
      {
        key: "dispatch",
        attempts: 1,
        output: "It starts with one.",
        facts: [one],
        changed: [],
        verified: true,
      },
    ]);
  });

  it("tells the worker the true lines and the corrected fact, and accepts the repair", async () => {
    const lie = block([fact("src/a.txt", 2, "twelve"), fact("src/a.txt", 1, "three")]);
    const { project, worker } = setUp([lie, block([one])]);
    const run = await runFlow(project, job());
    expect(run.phase("job")).toMatchObject({
      status: "accepted",
      attempts: 2,
      facts: [one],
      output: "Done.",
    });

    const { prompt } = worker.calls()[1];
    expect(prompt).toContain("Do it.");
    expect(prompt).toContain(lie);
    expect(prompt).toMatch(/TEXT_DIFFERS[^]*2\ttwo/);
    expect(prompt).toContain(JSON.stringify(fact("src/a.txt", 3, "three")));
  });

  it.each([
    ["an invented quote", block([fact("src/a.txt", 1, "uno")]), "TEXT_DIFFERS"],
    ["one false fact among true ones", block([one, fact("nowhere.txt", 1, "x")]), "FILE_MISSING"],
    ["no block", "All done, trust me.", "NO_BLOCK"],
    ["an empty answer", "", "NO_BLOCK"],
    ["a good block followed by a cut one", `${block([one])}\n<HK_RESULT>{"facts": [`, "BAD_BLOCK"],
    ["no facts", block([]), "at least 1 true fact"],
    ["a false claim of absence", block([], { absent: [{ text: "two", in: ["src/**"] }] }), "PRESENT"],
  ])("rejects %s after its retries", async (_, answer, message) => {
    const { project, worker } = setUp(answer);
    const run = await runFlow(project, job({ retries: 1 }));
    expect(run).toMatchObject({
      exitCode: 1,
      status: "failed",
      reason: "facts",
      message: expect.stringContaining(message),
    });
    expect(worker.calls().map(({ attempt }) => attempt)).toEqual([1, 2]);
  });

  it("does not let a block pin itself to a commit where its quote was true", async () => {
    const { project } = setUp({ ...fixes, answer: block([fact("src/a.txt", 2, "two")], { rev: "HEAD" }) });
    expect((await runFlow(project, job({ write: ["src/**"], retries: 0 }))).reason).toBe("facts");
  });

  it("reads at: before from the job's start, or from its base", async () => {
    const removed = block([fact("src/a.txt", 2, "two", { at: "before" })]);
    const project = createProject(files);
    scriptedWorker(project, { fix: { ...fixes, answer: removed }, "*": removed });
    const run = await runFlow(project, [
      { name: "fix", prompt: "Fix.", write: ["src/**"] },
      { name: "review", prompt: "Review.", base: "{{ fix.before }}" },
      { name: "late", prompt: "Review.", retries: 0 },
    ]);
    expect(run.phases.map(({ status }) => status)).toEqual(["accepted", "accepted", "failed"]);
  });
});

describe("verify modes", () => {
  const moved = block([fact("src/a.txt", 1, "three")]);
  const invented = block([fact("src/a.txt", 1, "uno")]);

  it("relocate corrects a misplaced quote and records that, but passes no invented one", async () => {
    const { project, worker } = setUp(moved);
    const run = await runFlow(project, job({ verify: "relocate" }));
    expect(run.phase("job")).toMatchObject({
      attempts: 1,
      verified: true,
      facts: [{ startLine: 3, corrected: true }],
    });
    worker.rescript({ "*": invented });
    expect((await runFlow(project, job({ verify: "relocate", retries: 0 }))).reason).toBe("facts");
  });

  it.each(["warn", "off"])(
    "%s lets a false quote through as unverified, and still holds scope and checks",
    async (verify) => {
      const { project, worker } = setUp(invented);
      const run = await runFlow(project, job(), { args: ["--verify", verify] });
      expect(run.phase("job")).toMatchObject({ status: "accepted", verified: false, facts: [] });
      expect(run.stderr).toContain("unverified");
      const checked = await runFlow(project, [
        { name: "passes", prompt: "Go.", verify, checks: ["true"] },
        ...job({ verify, retries: 0, checks: ["false"] }),
      ]);
      expect([checked.phase("passes").verified, checked.reason]).toEqual([false, "checks"]);
      worker.rescript({ "*": fixes });
      expect((await runFlow(project, job({ verify, retries: 0 }))).reason).toBe("scope");
    },
  );
});

describe("evidence", () => {
  it("counts a repeated fact once", async () => {
    const { project, worker } = setUp([block([one, one]), block([one, fact("src/a.txt", 2, "two")])]);
    expect((await runFlow(project, job({ evidence: { facts: 2 } }))).phase("job").attempts).toBe(2);
    expect(worker.calls()[1].prompt).toContain("at least 2 true facts, and has 1");
  });

  it("with facts: 0, shows a result that has no claim and no check as unverified", async () => {
    const { project } = setUp(block([]));
    expect((await runFlow(project, job({ evidence: { facts: 0 } }))).phase("job")).toMatchObject({
      status: "accepted",
      verified: false,
    });
    expect(
      (await runFlow(project, job({ evidence: { facts: 0 }, checks: ["true"] }))).phase("job").verified,
    ).toBe(true);
  });

  it("cite demands each matching file that can be quoted, and fails on a glob that matches none", async () => {
    const extra = { "src/b.txt": "bee\n", "src/empty.txt": "", "src/logo.png": "\0\0" };
    const { project, worker } = setUp([block([one]), block([one, fact("src/b.txt", 1, "bee")])], extra);
    expect((await runFlow(project, job({ evidence: { cite: ["src/*"] } }))).phase("job")).toMatchObject({
      status: "accepted",
      attempts: 2,
    });
    expect(worker.calls()[1].prompt).toContain("no true fact does: src/b.txt.");
    expect((await runFlow(project, job({ evidence: { cite: ["lib/*"] }, retries: 0 }))).reason).toBe("facts");
  });

  it("G3: rejects a worker that says it changed files when the disk shows none", async () => {
    const { project } = setUp(`I changed two files.\n${block([one])}`);
    const run = await runFlow(project, job({ write: ["src/**"], evidence: { changes: "some" }, retries: 0 }));
    expect(run).toMatchObject({
      reason: "facts",
      message: expect.stringContaining("the disk shows no change"),
    });
  });

  it("changes: some wants a changed line quoted, and says which changed", async () => {
    const { project, worker } = setUp([
      { ...fixes, answer: block([one, fact("src/a.txt", 3, "three")]) },
      fixes,
    ]);
    const run = await runFlow(project, job({ write: ["src/**"], evidence: { changes: "some" } }));
    expect(run.phase("job")).toMatchObject({ status: "accepted", attempts: 2, changed: ["src/a.txt"] });
    expect(worker.calls()[1].prompt).toContain("src/a.txt (2)");
  });

  it("changes: all wants one from each changed text file, a deleted one by at: before", async () => {
    const write = { ...fixes.write, "src/old.txt": null, "src/new.bin": "\0" };
    const both = block([fact("src/a.txt", 2, "2"), fact("src/old.txt", 1, "old", { at: "before" })]);
    const { project, worker } = setUp([{ ...fixes, write }, both], { "src/old.txt": "old\n" });
    const run = await runFlow(project, job({ write: ["src/**"], evidence: { changes: "all" } }));
    expect(run.phase("job")).toMatchObject({ status: "accepted", attempts: 2 });
    expect(worker.calls()[1].prompt).toContain('each of: src/old.txt (1 with "at": "before").');
  });
});

describe("typed output", () => {
  const output = {
    ok: "boolean",
    "note?": "string",
    findings: [{ severity: "low | high", evidence: "fact" }],
  };

  it("names each field of the wrong type, verifies the facts inside, and drops undeclared keys", async () => {
    const { project, worker } = setUp([
      block([], {
        data: { note: 1, findings: [{ severity: "grave", evidence: fact("src/a.txt", 1, "uno") }] },
      }),
      block([], { data: { ok: true, extra: 1, findings: [{ severity: "high", evidence: one }] } }),
    ]);
    const run = await runFlow(project, job({ output }));
    expect(run.phase("job").data).toEqual({
      ok: true,
      note: null,
      findings: [{ severity: "high", evidence: one }],
    });
    expect(run.phase("job").facts).toEqual([one]);
    expect(worker.calls()[1].prompt).toContain(
      'data.findings[0].severity must be "low" | "high", and is "grave".',
    );
    expect(worker.calls()[1].prompt).toContain("data.ok must be boolean, and is missing.");
    expect(worker.calls()[1].prompt).toContain("data.note must be string, and is 1.");
    expect(worker.calls()[1].prompt).toContain("TEXT_DIFFERS");
  });

  it("fails for its output when data is missing, even with verification off", async () => {
    const { project, worker } = setUp(block([one]));
    expect((await runFlow(project, job({ output, retries: 0 }))).reason).toBe("output");
    worker.rescript({ "*": "No block." });
    expect((await runFlow(project, job({ output, retries: 0, verify: "off" }))).reason).toBe("output");
  });
});

describe("checks", () => {
  it.each([
    [".harness-kit/config.yaml", "mkdir -p .harness-kit; echo 'executor: codex' > .harness-kit/config.yaml"],
    [".git/hooks/pre-commit", "mkdir -p .git/hooks; echo 'exit 0' > .git/hooks/pre-commit"],
  ])("fails a job in place whose check writes %s, and takes that back", async (path, check) => {
    const { project } = setUp(fixes);
    const run = await runFlow(
      project,
      job({ write: ["src/**"], checks: [check], retries: 0, inPlace: true }),
    );
    expect(run).toMatchObject({ status: "failed", reason: "scope" });
    expect(run.events("attempt.judged")).toMatchObject([{ faults: [{ code: "CHECK_WROTE" }] }]);
    expect(project.exists(path)).toBe(false);
  });

  it("G1: rejects a worker that says the tests pass, with their output as feedback", async () => {
    const { project, worker } = setUp({ ...fixes, answer: `All tests pass.\n${fixes.answer}` });
    const run = await runJson(project, [
      "dispatch",
      "Fix.",
      "--write",
      "src/**",
      "--check",
      "seq 100000; echo 3 tests $((1+1)) failing; exit 1",
      "--retries",
      "1",
    ]);
    expect(run).toMatchObject({ exitCode: 1, reason: "checks" });
    expect(worker.calls()).toHaveLength(2);
    expect(worker.calls()[1].prompt).toContain("3 tests 2 failing");
    expect(worker.calls()[1].prompt.length).toBeLessThan(20_000);
    expect(project.read("src/a.txt")).toBe(files["src/a.txt"]);
  });

  it("reports scope, facts and checks at once", async () => {
    const { project } = setUp({ write: { "test/a.test": "" }, answer: block([fact("src/a.txt", 1, "uno")]) });
    const run = await runFlow(
      project,
      job({ write: ["src/**"], checks: ["kill -9 $$", ["sh", "-c", "exit 4"]], retries: 0 }),
    );
    expect(run.events("attempt.judged")[0].faults.map(({ reason }) => reason)).toEqual([
      "scope",
      "facts",
      "checks",
      "checks",
    ]);
  });

  it.each([
    ["exit 1", "accepted"],
    ["exit 0", "failed"],
    ["no-such-program", "failed"],
    ["./src/a.txt", "failed"],
    ["kill -9 $$", "failed"],
    ["sh -c 'kill -SEGV $$'; exit $?", "failed"],
    ["sleep 600", "failed"],
  ])("with expect: fail, `%s` is %s", async (run, status) => {
    const { project } = setUp(block([one]));
    const timeout = run.startsWith("sleep") ? "200ms" : "1m";
    expect(
      (await runFlow(project, job({ retries: 0, checks: [{ run, expect: "fail", timeout }] }))).status,
    ).toBe(status);
  });

  it.each([true, false])(
    "does not blame the worker for what a check writes (inPlace: %s)",
    async (inPlace) => {
      const { project } = setUp([block([]), fixes]);
      const run = await runFlow(
        project,
        job({
          write: ["src/**"],
          checks: [{ run: 'echo "$WORD" >> coverage.txt', env: { WORD: "ran" } }],
          inPlace,
        }),
      );
      expect(run.phase("job")).toMatchObject({ status: "accepted", attempts: 2, changed: ["src/a.txt"] });
      expect(project.exists("coverage.txt") && project.read("coverage.txt")).toBe(inPlace && "ran\nran\n");
    },
  );
});

describe("rejected work", () => {
  it("can be had attempt by attempt, though a later one wrote the same file", async () => {
    const strays = ["first", "second"].map((word) => ({
      write: { "stray.txt": `${word}\n` },
      answer: "Done.",
    }));
    const { project } = setUp(strays);
    const run = await runFlow(project, job({ write: ["src/**"], retries: 1 }));

    const added = [];
    for (const [, args] of run.stderr.matchAll(/To bring it back: harness-agent (.*) \| git /g)) {
      added.push((await project.agent(args.split(" "))).stdout.split("\n").at(-1));
    }
    expect(added).toEqual(["+first", "+second"]);
  });

  it("is saved and undone, and the printed command brings it back", async () => {
    const { project } = setUp({ write: { ...fixes.write, "src/new.txt": "new\n" }, answer: "Done." });
    const run = await runFlow(project, job({ write: ["src/**"], retries: 0 }));
    expect(project.git("status", "--porcelain")).toBe("");

    const [, args] = /To bring it back: harness-agent (.*) \| git /.exec(run.stderr);
    const patch = await project.agent(args.split(" "), { stripFinalNewline: false });
    await project.exec("git", ["apply"], { input: patch.stdout });
    expect([project.read("src/a.txt"), project.read("src/new.txt")]).toEqual([
      fixes.write["src/a.txt"],
      "new\n",
    ]);
    expect((await project.agent(["diff"])).stdout).toBe("");
  });

  it("blocked is never accepted, spends no retry and runs no check", async () => {
    const { project, worker } = setUp({ ...fixes, answer: block([one], { blocked: "No database." }) });
    const run = await runFlow(project, job({ write: ["src/**"], checks: ["true"] }));
    expect(run).toMatchObject({
      exitCode: 1,
      reason: "blocked",
      message: expect.stringContaining("No database."),
    });
    expect([worker.calls().length, run.events("check.started").length]).toEqual([1, 0]);
    expect(project.git("status", "--porcelain")).toBe("");
  });

  it("a worker that exits non-zero fails, whatever it answered", async () => {
    const { project } = setUp({ ...fixes, exit: 7 });
    expect((await runFlow(project, job({ write: ["src/**"] }))).reason).toBe("worker");
    expect(project.git("status", "--porcelain")).toBe("");
  });

  it("a job past its timeout is stopped, saved and undone", async () => {
    const { project, worker } = setUp({ ...fixes, waitFor: "never" });
    // The timeout becomes short only once the work is there, however long the worker took to start.
    const timeout = "{% if g.changed.size > 0 %}200ms{% else %}1h{% endif %}";
    const flow = workflowFile(project, [
      { name: "g", phases: job({ write: ["src/**"], timeout, inPlace: true }) },
    ]);
    const running = project.agent(["run", flow]);
    await worker.called();
    running.kill("SIGINT");
    await running;

    const run = await runJson(project, ["resume"]);
    expect(run).toMatchObject({ exitCode: 1, reason: "timeout" });
    expect(project.git("status", "--porcelain")).toBe("");
    expect((await project.agent(["diff", "--rejected"])).stdout).toContain("+2");
  });
});

describe("the brief", () => {
  it("has the task, constraints, numbered files, scope, checks and output type", async () => {
    const { project, worker } = setUp(block([one], { data: { n: 1 } }), {
      ".gitignore": "*.env\n",
      "src/x.env": "hidden\n",
    });
    const keys = {
      constraints: ["Be brief."],
      contextFiles: ["src/*"],
      write: ["src/**", "!src/gen/**"],
      allow: ["npm run"],
      checks: ["true"],
    };
    await runFlow(
      project,
      job({ ...keys, output: { n: "number" }, system: "You are careful.", model: "m1" }),
    );
    const [{ prompt, model }] = worker.calls();
    for (const part of [
      "You are careful.",
      "Do it.",
      "- Be brief.",
      "1\tone\n2\ttwo",
      "`src/**` (but not `src/gen/**`)",
      "`npm run`",
      "`true` must pass",
      '{ "n": number }',
    ]) {
      expect(prompt).toContain(part);
    }
    expect(prompt).not.toContain("hidden");
    expect(model).toBe("m1");
  });

  it("is not itself an acceptable answer", async () => {
    const project = createProject(files);
    const run = await runFlow(project, job({ executor: "echo", retries: 0 }), {
      executors: { echo: { command: ["cat"] } },
    });
    expect(run.reason).toBe("facts");
  });

  it("keeps a dispatched prompt as text", async () => {
    const { project, worker } = setUp(block([one]));
    const prompt = "{{ inputs.x }} {% raw %} $(touch pwned) $&";
    expect((await runJson(project, ["dispatch", prompt])).status).toBe("accepted");
    expect(worker.calls()[0].prompt).toContain(prompt);
  });
});
