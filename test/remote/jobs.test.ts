// The real Temporal server, git and worker processes. Only the agents are scripted.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { COUNTS_ID, FIXED_CART, RED, skipping, TEST } from "../proof/shop.ts";
import { call, startModelServer } from "../support/model-server.ts";
import { block, fact } from "../support/project.ts";
import { runFlow, runJson, workflowFile } from "../support/scripted.ts";
import { CART, OLD_TEST, saying, writing } from "../workflows/cart.ts";
import { createFleet, eventually, rewrites, useTemporal } from "./fleet.ts";

describe("jobs on remote workers", { tags: ["peers", "temporal"] }, () => {
  const server = useTemporal();

  test("a dispatched job sees uncommitted work and no ignored file, is repaired, and leaves no ref", async () => {
    const { project, local, flags, addWorker, refs, inRemote } = createFleet(server);
    project.write({ "src/b.js": "uncommitted\n", "notes.txt": "untracked\n", ".env": "never-sent\n" });
    const worker = await addWorker({
      dispatch: [
        {
          write: { "src/a.js": "x\n", "build/out": "made\n", "stray.txt": "" },
          answer: block([fact("build/out", 1, "made")]),
        },
        { ...rewrites("src/a.js", "mended"), run: "test ! -e .env && cat src/b.js notes.txt > src/seen" },
      ],
    });
    const prompt = `Mend it. ${"A long brief. ".repeat(250_000)}`;
    const args = ["dispatch", "-", "--write", "src/**", "--check", "date > by-check.txt", ...flags];
    const run = await runJson(project, args, { input: prompt });

    expect(run.stderr).toMatch(/uncommitted work.*Ignored files/);
    expect(run.phase("dispatch")).toMatchObject({
      status: "accepted",
      attempts: 2,
      changed: ["src/a.js", "src/seen"],
    });
    expect(project.read("src/seen")).toBe("uncommitted\nuntracked\n");
    expect(project.git("status", "--short").split("\n")).toEqual([
      " M src/a.js",
      " M src/b.js",
      "?? notes.txt",
      "?? src/seen",
    ]);

    expect(run.events("attempt.judged").map(({ faults }) => faults.map(({ reason }) => reason))).toEqual([
      ["scope", "facts"],
      [],
    ]);

    // The brief is far over Temporal's limit of 2 MB for a payload.
    expect(worker.calls()[0].prompt).toContain(prompt.trim());
    expect(worker.calls()[0].cwd.startsWith(worker.machine.env.HARNESS_HOME)).toBe(true);

    expect(worker.machine.git("status", "--short")).toBe("");
    expect(local.calls()).toEqual([]);
    expect(refs()).toEqual([]);
    expect(project.git("for-each-ref", "--format=%(refname)")).toBe("refs/heads/main");
    const everything = inRemote("cat-file", "--batch-all-objects", "--batch-check");
    expect(everything).toContain(project.git("hash-object", "notes.txt"));
    expect(everything).not.toContain(project.git("hash-object", ".env"));
    expect(inRemote("rev-parse", "main").trim()).toBe(project.git("rev-parse", "HEAD"));

    expect((await project.agent(["undo"])).exitCode).toBe(0);
    expect([project.read("src/a.js"), project.read("src/b.js")]).toEqual(["a\n", "uncommitted\n"]);
  });

  test("two workers share a parallel group by their concurrency, and its items are merged and reviewed", async () => {
    const fleet = createFleet(server);
    const { project, flags, addWorker, refs } = fleet;
    const setups = join(project.scratch, "setups");
    project.write({ ".harness-kit/config.yaml": JSON.stringify({ fork: { setup: `echo >> ${setups}` } }) });
    const workers = await Promise.all([
      addWorker({}),
      addWorker({}, { args: [...flags, "--concurrency", "2"] }),
    ]);
    const names = ["p", "q", "r", "s"];
    for (const worker of workers) {
      const turns = names.map((name, at) => [
        `each#${at + 1}/make`,
        rewrites(`src/${name}.js`, name, { waitFor: worker.go }),
      ]);
      worker.rescript({
        ...Object.fromEntries(turns),
        review: block([], { data: { where: fact("src/s.js", 1, "s") } }),
      });
    }
    const make = {
      name: "make",
      prompt: "Make {{ item }}.",
      write: ["src/**"],
      checks: ["test -f src/a.js"],
    };
    const phases = [
      { name: "each", forEach: JSON.stringify(names), parallel: 4, phases: [make] },
      {
        name: "review",
        prompt: "Review {{ each.diff }}",
        base: "{{ each.before }}",
        output: { where: "fact" },
      },
    ];
    const running = runFlow(project, phases, { args: flags });
    await Promise.all([workers[0].called(1), workers[1].called(2)]);
    expect(workers.map((worker) => worker.calls().length)).toEqual([1, 2]);
    for (const worker of workers) worker.release();
    const run = await running;

    expect(run.status, run.stderr).toBe("accepted");
    expect(names.map((name) => project.read(`src/${name}.js`))).toEqual(["p\n", "q\n", "r\n", "s\n"]);
    expect(run.phase("review").data).toEqual({ where: fact("src/s.js", 1, "s") });
    expect(new Set(workers.flatMap((worker) => worker.calls().map(({ cwd }) => cwd))).size).toBe(3);
    // The only copy on this machine is the one in which the merged items are checked.
    expect(readFileSync(setups, "utf8")).toBe("\n");
    expect(refs()).toEqual([]);
  });

  test(
    "the shipped migrate runs unchanged, and its log, receipt and stats are whole",
    { tags: ["make"] },
    async () => {
      const { project, local, flags, addWorker } = createFleet(server, { files: CART });
      const renamed = (path) => writing({ [path]: CART[path].trim().replace(".total", ".sum") });
      const example = fact("lib/cart.test.js", 1, OLD_TEST);
      const worker = await addWorker({
        survey: saying({ old: [".total"], recipe: "Write .sum for .total.", example }),
        "each#1/convert": [writing({ "lib/cart.js": "exports.total = 1;" }), renamed("lib/cart.js")],
        "each#2/convert": renamed("lib/cart.test.js"),
        finish: block([fact("lib/cart.js", 1, renamed("lib/cart.js").write["lib/cart.js"].trim())], {
          testChanges: [{ test: "lib/cart.test.js", why: "It uses the new name." }],
        }),
      });
      const run = await runJson(project, ["run", "migrate", "Rename total to sum", ...flags]);

      expect(run.status, run.stderr).toBe("accepted");
      expect(project.git("grep", "-l", "[.]sum").split("\n")).toEqual(["lib/cart.js", "lib/cart.test.js"]);
      expect([worker.calls().length, local.calls().length]).toEqual([5, 0]);

      const [log, receipt, stats] = await Promise.all(
        [["logs"], ["report", "--format", "json"], ["stats", "--json"]].map(
          async (args) => (await project.agent(args)).stdout,
        ),
      );
      expect(log).toMatch(
        new RegExp(`on the worker \\S+:${worker.child.pid}[^]*present, at lib/cart.js:1[^]*make test passes`),
      );
      expect(JSON.parse(receipt).phases.find(({ key }) => key === "each#1/convert")).toMatchObject({
        changed: ["lib/cart.js"],
        attempts: [{ result: "rejected" }, { result: "accepted" }],
      });
      expect(JSON.parse(receipt).earlier).toMatchObject([example]);
      expect((await project.verify([], { input: receipt })).exitCode).toBe(0);
      expect(JSON.parse(stats).by.executor).toMatchObject([
        { name: "scripted", jobs: 4, accepted: 4, unverified: 1, firstTime: 2, checks: 1 },
      ]);
    },
  );

  test("commands between jobs run here, and rejected work is saved and put back by a resume", async () => {
    const { project, flags, addWorker } = createFleet(server);
    const worker = await addWorker({
      job: { ...rewrites("src/new.js", "new"), answer: block([fact("src/new.js", 1, "false")]) },
    });
    const inner = [
      { name: "prepare", command: "echo prepared > src/a.js" },
      { name: "job", prompt: "Go.", write: ["src/**"], retries: 0, checks: ["grep -q prepared src/a.js"] },
      { name: "use", command: "cp src/new.js src/copy.js" },
    ];
    const first = await runFlow(project, [{ name: "each", forEach: "[1]", parallel: 2, phases: inner }], {
      args: flags,
    });
    expect(first).toMatchObject({ status: "failed", reason: "facts" });
    expect(project.git("status", "--short")).toBe("");
    expect((await project.agent(["diff", "--rejected"])).stdout).toContain("+new");

    worker.rescript({ job: block([fact("src/new.js", 1, "new")]) });
    const second = await runJson(project, ["resume"]);
    expect(second.status, second.stderr).toBe("accepted");
    expect(worker.calls().map(({ attempt }) => attempt)).toEqual([1, 2]);
    expect([project.read("src/a.js"), project.read("src/copy.js")]).toEqual(["prepared\n", "new\n"]);
  });

  test("the user's edits during a remote job survive, and one that conflicts rejects the job", async () => {
    const { project, flags, addWorker } = createFleet(server);
    const worker = await addWorker({});
    const [goOne, goTwo] = ["one", "two"].map((name) => `${worker.go}-${name}`);
    worker.rescript({
      one: rewrites("src/a.js", "one", { waitFor: goOne }),
      two: rewrites("src/a.js", "two", { waitFor: goTwo }),
    });
    const phases = ["one", "two"].map((name) => ({ name, prompt: "Go.", write: ["src/**"], retries: 0 }));
    const running = runFlow(project, phases, { args: flags });
    await worker.called(1);
    project.write({ "src/b.js": "mine\n" });
    worker.machine.write({ "../go-one": "" });
    await worker.called(2);
    expect(project.read("src/a.js")).toBe("one\n");
    project.write({ "src/a.js": "mine too\n" });
    worker.machine.write({ "../go-two": "" });
    const run = await running;

    expect(run.phase("one")).toMatchObject({ status: "accepted", changed: ["src/a.js"] });
    expect(run).toMatchObject({ status: "failed", reason: "conflict" });
    expect([project.read("src/a.js"), project.read("src/b.js")]).toEqual(["mine too\n", "mine\n"]);
    expect((await project.agent(["diff", "--rejected"])).stdout).toContain("+two");
  });

  test("progress shows while the job runs, and its cost reaches the budget and the receipt", async () => {
    const { project, flags, addWorker, start } = createFleet(server);
    const model = await startModelServer();
    const secret = "the-workers-own-secret";
    const worker = await addWorker({}, { env: { ...model.env("anthropic"), DEPLOY_TOKEN: secret } });
    model.script(
      call("write", { path: "src/a.js", content: `${secret}\n` }),
      call("shell", {
        command: `sh -c 'echo $DEPLOY_TOKEN; until test -e ${worker.go}; do sleep 0.1; done'`,
      }),
      block([], { data: { where: fact("src/a.js", 1, secret, { claim: secret }), note: secret } }),
    );
    const job = {
      name: "job",
      executor: "agent",
      prompt: "Go.",
      write: ["src/**"],
      allow: ["*"],
      output: { where: "fact", note: "string" },
    };
    const run = start(["run", workflowFile(project, [job]), "--json", ...flags]);
    await run.says("on the worker");
    await run.says("until test -e");
    expect(project.read("src/a.js")).toBe("a\n");
    worker.release();
    const summary = JSON.parse((await run.child).stdout);

    expect(summary.status, run.printed).toBe("accepted");
    expect(summary.usage.usd).toBeGreaterThan(0);
    const receipt = JSON.parse((await project.agent(["report", "--format", "json"])).stdout);
    expect(receipt.phases[0]).toMatchObject({
      attempts: [{ executor: "agent", result: "accepted" }],
      usage: summary.usage,
    });
    // A quote is spared, since the run has the file and compares the two.
    const masked = "[masked DEPLOY_TOKEN]";
    expect(summary.phases[0].data).toEqual({
      where: fact("src/a.js", 1, secret, { claim: masked }),
      note: masked,
    });
    expect(readFileSync(summary.journal, "utf8").replaceAll(`"exactText":"${secret}"`, "")).not.toContain(
      secret,
    );

    model.script(call("shell", { command: "sleep 600" }));
    const capped = await runFlow(project, [job], { args: [...flags, "--budget", "tokens=1"] });
    expect(capped).toMatchObject({ status: "paused", reason: "budget", exitCode: 3 });
    await eventually(() => expect(worker.printed).toContain(": interrupted"));

    // With no run to cancel it, the worker itself holds the job to the dollars that were left.
    const orphaned = start(["run", workflowFile(project, [job]), ...flags, "--budget", "0.01"]);
    model.script(async () => {
      orphaned.child.kill("SIGKILL");
      await orphaned.child;
      return { ...call("shell", { command: "sleep 600" }), usage: { output: 100_000 } };
    });
    await eventually(() => expect(worker.printed.match(/(?<=\): )(?!started)\w+/g)).toHaveLength(3));
    expect(worker.printed).toContain(": paused");
  });

  test("a check and a server find the workflow's files in the worker's own copy of the project", async () => {
    const { project, flags, addWorker } = createFleet(server);
    project.write({
      ".harness-kit/workflows/where.mjs": "console.log(...process.argv.slice(1), process.env.HERE);\n",
      ".harness-kit/workflows/flow.yaml": `phases:
  - name: job
    prompt: Go, and never mind folders.run.
    write: [src/**]
    checks:
      - run: [node, "{{ folders.workflow }}/where.mjs", "--in={{ folders.workflow }}"]
        env: { HERE: "{{ folders.workflow }}" }
  - name: served
    prompt: Go.
    serve: { command: [node, "{{ folders.workflow }}/where.mjs"], url: "http://127.0.0.1:0/" }`,
    });
    const worker = await addWorker({ job: rewrites("src/a.js", "mended") });
    const run = await runJson(project, ["run", "flow", ...flags]);
    const there = `${worker.calls()[0].cwd}/.harness-kit/workflows`;
    expect(run.events("check.finished").map(({ output }) => output)).toEqual([
      `${there}/where.mjs --in=${there} ${there}\n`,
    ]);
    // This server only prints its path.
    expect(run.phase("served").message.split("\n").at(-1)).toContain(worker.machine.env.HARNESS_HOME);
  });

  test("a remote worker proves its job, and sends a silenced test back", async () => {
    const { project, flags, addWorker } = createFleet(server);
    project.write(RED);
    const answer = block([fact("package.json", 1, "{")]);
    const tests = RED["test/cart.test.js"];
    await addWorker({
      dispatch: [
        { write: { "test/cart.test.js": skipping(tests, "counts the quantity") }, answer },
        { write: { "test/cart.test.js": tests, "src/cart.js": FIXED_CART }, answer },
      ],
    });
    const run = await runJson(project, ["dispatch", "Mend it.", "--write", "**", "--test", TEST, ...flags]);

    expect(run.events("attempt.judged").map(({ faults }) => faults.map(({ code }) => code))).toEqual([
      ["SILENCED"],
      [],
    ]);
    expect(run.phase("dispatch")).toMatchObject({ verified: true, proof: { fixed: [COUNTS_ID] } });
  });
});
