// The package as a program imports it. Workers are functions or scripted programs; no model is involved.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COUNTS_ID, FIXED_CART, RED, TEST } from "../../proof/shop.ts";
import { block, fact, packageRoot } from "../../support/project.ts";
import { scriptedAgent } from "../../support/scripted-acp.ts";
import { workflowFile } from "../../support/scripted.ts";
import { CART, consumer, FIXED, TRUE_OF_FIXED } from "./consumer.ts";

test("exports these names and no others", async () => {
  const { evaluate } = consumer();
  const names = await evaluate(`
    const verify = await import("harness-kit/verify");
    const inner = await import("harness-kit/dist/index.js").catch((error) => error.code);
    return { kit: Object.keys(kit), verify: Object.keys(verify), inner, same: verify.UsageError === kit.UsageError };`);

  expect(names).toEqual({
    verify: ["UsageError", "verifyFacts", "verifyText"],
    kit: `UsageError defineTool followRun loadWorkflow openConversation planWorkflow proveChange resumeRun runBacklog runJob
      runStatus runWorkflow verifyFacts verifyText`.split(/\s+/),
    inner: "ERR_PACKAGE_PATH_NOT_EXPORTED",
    same: true,
  });
});

test("harness-kit/verify loads the verifier alone", async () => {
  const { project, app } = consumer();
  const log = join(app, "loaded");
  writeFileSync(
    join(app, "hooks.js"),
    `import { appendFileSync } from "node:fs";
    export const load = (url, context, next) => (appendFileSync(${JSON.stringify(log)}, url + "\\n"), next(url, context));`,
  );
  writeFileSync(
    join(app, "main.js"),
    `import { register } from "node:module";
    register("./hooks.js", import.meta.url);
    const { verifyFacts } = await import("harness-kit/verify");
    console.log((await verifyFacts([${JSON.stringify(fact("src/cart.js", 1, "// The cart."))}])).overall);`,
  );

  expect((await project.exec("node", [join(app, "main.js")])).stdout).toBe("PASS");
  const files = readFileSync(log, "utf8").match(/^file:.*/gm);
  const bundled = files.map((url) => readFileSync(new URL(url), "utf8")).join("\n");
  expect(bundled).toContain("WRONG_LINES");
  // A word of the journal, and of each of the engine's large packages.
  const words = ["journal.jsonl", "ZodError", "ExecaError", "YAMLParseError", "LiquidError"];
  expect(words.filter((word) => bundled.includes(word))).toEqual([]);
  const engine = readdirSync(join(packageRoot, "dist"))
    .filter((name) => /^(index|chunk-.*)\.js$/.test(name))
    .map((name) => readFileSync(join(packageRoot, "dist", name), "utf8"))
    .join("\n");
  expect(words.filter((word) => engine.includes(word))).toEqual(words);
});

test("verifyText gives the report of harness-verify, and reads commits", async () => {
  const { project, evaluate } = consumer();
  project.write({ "src/cart.js": FIXED });
  const old = fact("src/cart.js", 2, "export const total = 0;");
  const text = block([old, { ...old, at: "before" }]);
  const reports = await evaluate(`return [
    await kit.verifyText(${JSON.stringify(text)}, { name: "<stdin>", before: "HEAD" }),
    await kit.verifyFacts([${JSON.stringify(old)}], { rev: "HEAD", absent: [{ text: "= 1", in: ["src/**"] }] }),
    await kit.verifyFacts([]),
    await kit.verifyFacts([null]),
  ];`);

  const { stdout } = await project.verify(["--json", "--before", "HEAD"], { input: text });
  expect(reports[0]).toEqual(JSON.parse(stdout));
  expect(reports[0].checks.map(({ status }) => status)).toEqual(["FAIL", "PASS"]);
  expect(reports[1]).toMatchObject({ overall: "PASS", summary: { passed: 2 } });
  expect(reports[2]).toMatchObject({ overall: "FAIL", problems: [{ code: "NO_FACTS" }] });
  expect(reports[3]).toMatchObject({ overall: "FAIL", checks: [{ code: "INVALID_FACT" }] });
});

test("wrong arguments are refused by name, before anything runs", async () => {
  const { project, evaluate } = consumer({ "bad.yaml": "phases:\n  - name: a\n    promt: x\n" });
  const errors = await evaluate(`return Promise.all([
    kit.runJob("task", { check: ["false"] }),
    kit.runJob("task", { write: "src/**" }),
    kit.runJob("task", { budget: { time: "45" } }),
    kit.runJob({ prompt: "task" }),
    kit.runJob("task", { executor: "clade" }),
    kit.loadWorkflow("bad.yaml"),
    kit.runStatus(""),
    kit.verifyText("text", { cwd: "." }),
    kit.verifyFacts([], { workspace: "nowhere" }),
  ].map(thrown));`);

  const causes = ['"check"', "write", '"45m"', "The prompt", "claude", "bad.yaml:3", "id", "cwd", "nowhere"];
  expect(errors).toEqual(causes.map((cause) => expect.stringMatching(`^UsageError: [^]*${cause}`)));
  expect(project.exists("../state/runs")).toBe(false);
});

test("an added executor is held to its scope, is told of its failures, and is counted", async () => {
  const { project, evaluate } = consumer();
  const { result, prompts, warnings } = await evaluate(`
    const prompts = [], warnings = [];
    const onEvent = ({ type, text }) => type === "notice" && /no price/.test(text) && warnings.push(text.split(",")[0]);
    const options = { write: ["src/**"], budget: { usd: 5 }, onEvent };
    const silent = () => ${JSON.stringify(block([fact("src/cart.js", 1, "// The cart.")]))};
    await kit.runJob("Look.", { ...options, executor: "silent", executors: { silent } });
    function mine(turn) {
      prompts.push(turn.prompt);
      if (turn.attempt === 1) fs.writeFileSync(turn.cwd + "/stray.txt", "x");
      return { text: fixes(turn), usage: { inputTokens: 10, outputTokens: 2, usd: 0.5 } };
    }
    return { prompts, warnings, result: await kit.runJob("Fix.", { ...options, executor: "mine", executors: { mine } }) };`);

  expect(result).toMatchObject({ status: "accepted", usage: { inputTokens: 20, outputTokens: 4, usd: 1 } });
  expect(warnings).toEqual(["silent reports no price"]);
  expect(prompts[1]).toContain("stray.txt");
  expect(project.exists("stray.txt")).toBe(false);
  expect((await project.agent(["undo", result.run])).exitCode).toBe(0);
  expect(project.read("src/cart.js")).toBe(CART);
  expect(await evaluate(`return (await kit.runStatus("${result.run}")).status`)).toBe("undone");
});

test("an executor that throws, returns nothing or never returns fails its job, which is undone", async () => {
  const { project, evaluate } = consumer();
  const flow = workflowFile(project, [
    { name: "a", prompt: "Fix.", executor: "mine", write: ["src/**"], timeout: "3s" },
  ]);
  const endings = await evaluate(`
    const endings = [];
    for (const then of [() => { throw new Error("no luck"); }, () => undefined, () => new Promise(() => {})]) {
      const mine = (turn) => (fixes(turn), then());
      const { reason, message } = await kit.runWorkflow("${flow}", { executors: { mine } });
      endings.push(reason + ": " + message);
    }
    return endings;`);

  expect(endings).toEqual([
    "worker: mine failed: no luck",
    expect.stringContaining("worker: mine must return text"),
    expect.stringMatching(/^timeout: /),
  ]);
  expect(project.read("src/cart.js")).toBe(CART);
});

test("a live run can be watched, interrupted and resumed", async () => {
  const { evaluate } = consumer();
  const seen = await evaluate(`
    const stop = new AbortController();
    const seen = { types: [] };
    let run, following;
    async function mine({ signal }) {
      const { status, phases } = await kit.runStatus(run);
      seen.live = [status, phases[0].status];
      following = (async () => { for await (const { type } of kit.followRun(run)) seen.types.push(type); })();
      stop.abort();
      signal.throwIfAborted();
    }
    const onEvent = (event) => (run ??= event.run);
    const first = await kit.runJob("Fix.", { write: ["src/**"], executor: "mine", executors: { mine }, onEvent, signal: stop.signal });
    await following;
    const second = await kit.resumeRun(run, { executors: { mine: fixes } });
    return { ...seen, statuses: [first.status, second.status] };`);

  expect(seen).toMatchObject({ live: ["running", "running"], statuses: ["interrupted", "accepted"] });
  expect([seen.types[0], seen.types.at(-1)]).toEqual(["run.started", "run.settled"]);
});

test("onPause answers a question, sends a job back and approves it", async () => {
  const { project, evaluate } = consumer();
  const flow = workflowFile(project, [
    { name: "which", ask: "Which total?" },
    {
      name: "fix",
      prompt: "Use {{ which.output }}.",
      executor: "mine",
      write: ["src/**"],
      humanConfirm: true,
    },
  ]);
  const { status, pauses, prompts, planned } = await evaluate(`
    const decisions = [{ answer: "one" }, { reject: "Once more." }, { approve: true }];
    const pauses = [], prompts = [];
    const executors = { mine: (turn) => (prompts.push(turn.prompt), fixes(turn)) };
    const planned = (await kit.planWorkflow("${flow}", { executors })).phases[1].step.executors;
    const onPause = (pause) => (pauses.push(pause), decisions.shift());
    return { ...(await kit.runWorkflow("${flow}", { executors, onPause })), pauses, prompts, planned };`);

  expect(status).toBe("accepted");
  expect(planned).toEqual([{ name: "mine", arguments: ["mine"] }]);
  expect(pauses.map(({ reason }) => reason)).toEqual(["question", "approval", "approval"]);
  expect(pauses[1].diff).toContain("+export const total = 1;");
  expect(prompts).toEqual([expect.stringContaining("Use one."), expect.stringContaining("Once more.")]);
});

test("a callback that throws, or gives no real decision, approves nothing and leaves a run to resume", async () => {
  const { project, evaluate } = consumer();
  const flow = workflowFile(project, [{ name: "a", command: "true", humanConfirm: true }]);
  const outcomes = await evaluate(`
    const outcomes = [];
    for (const [onPause, breaks] of [[() => ({ approve: false })], [() => ({ answer: "yes" })], [undefined, true]]) {
      let run;
      const onEvent = (event) => { run ??= event.run; if (breaks) throw new Error("my bug"); };
      const error = await thrown(kit.runWorkflow("${flow}", { onPause, onEvent }));
      outcomes.push([error, (await kit.runStatus(run)).status, (await kit.resumeRun(run)).reason]);
    }
    return outcomes;`);

  expect(outcomes).toEqual([
    [expect.stringContaining("onPause gave no decision"), "interrupted", "approval"],
    ["UsageError: a is waiting for { approve } or { reject }.", "interrupted", "approval"],
    ["Error: my bug", "interrupted", "approval"],
  ]);
});

test("a conversation goes on when it is opened again, and takes no message once closed", async () => {
  const { evaluate } = consumer();
  const { prompts, late } = await evaluate(`
    const prompts = [];
    const options = { id: "chat", executor: "mine", executors: { mine: (turn) => (prompts.push(turn.prompt), fixes(turn)) } };
    let conversation;
    for (const message of ["The word is plum.", "Which word?"]) {
      conversation = await kit.openConversation(options);
      await conversation.send(message);
      await conversation.close();
    }
    return { prompts, late: await thrown(conversation.send("Hello?")) };`);

  expect(prompts[1]).toMatch(/plum[^]*Which word\?/);
  expect(late).toBe("UsageError: The conversation chat is closed.");
});

test("a run that is refused, on starting or on reopening, leaves no workspace open to stop prune", async () => {
  const { evaluate } = consumer();
  const result = await evaluate(`
    const { globSync } = await import(${JSON.stringify(join(packageRoot, "node_modules/fast-glob/out/index.js"))}).then((glob) => glob.default);
    const refusals = [];
    let id;
    const busy = async (turn) => {
      refusals.push(await thrown(kit.resumeRun(id)));
      refusals.push(await thrown(kit.runJob("Too.", { write: ["src"], executor: "fixes", executors: { fixes } })));
      return fixes(turn);
    };
    await kit.runJob("Fix it.", { write: ["src"], executor: "busy", executors: { busy }, onEvent: (event) => (id ??= event.run) });
    return { refusals, open: globSync("snapshots/*/sessions/*/lock", { cwd: process.env.HARNESS_HOME }) };`);

  expect(result).toEqual({
    refusals: [expect.stringMatching(/^UsageError/), expect.stringMatching(/^UsageError/)],
    open: [],
  });
});

test("proveChange proves the working files, and runJob a job's change", async () => {
  const { project, evaluate } = consumer();
  project.write(RED);
  project.commit();
  const [job, change, wrong] = await evaluate(`
    const { writeFileSync } = await import("node:fs");
    const mend = ({ cwd }) => {
      writeFileSync(cwd + "/src/cart.js", ${JSON.stringify(FIXED_CART)});
      return ${JSON.stringify(block([fact("package.json", 1, "{")]))};
    };
    const test = ${JSON.stringify(TEST)};
    const run = await kit.runJob("Mend it.", { executor: "mend", executors: { mend }, write: ["src/**"], test, prove: true });
    const wrong = await kit.proveChange({ base: "nosuch" }).catch((error) => error instanceof kit.UsageError);
    return [run.phases[0].proof, await kit.proveChange({ test }), wrong];`);

  for (const proof of [job, change]) expect(proof).toMatchObject({ verdict: "holds", fixed: [COUNTS_ID] });
  expect(wrong).toBe(true);
});

// The library is bundled apart from the binaries, and loads these parts only when a job needs them.
test("runWorkflow drives an ACP agent, and hands it an MCP server", async () => {
  const { project, evaluate } = consumer();
  const agent = scriptedAgent(project, [[{ write: { "src/cart.js": FIXED } }, TRUE_OF_FIXED]]);
  const command = ["node", join(packageRoot, "test/support/programs/agent-mcp-server.js")];
  const config = { executors: { mine: agent.settings }, mcp: { sums: { command } } };
  project.write({ ".harness-kit/config.yaml": JSON.stringify(config) });
  const job = { name: "mend", prompt: "Mend it.", executor: "mine", write: ["src/**"], mcp: ["sums"] };

  const result = await evaluate(`return kit.runWorkflow("${workflowFile(project, [job])}");`);

  expect(result.status).toBe("accepted");
  expect(project.read("src/cart.js")).toBe(FIXED);
  expect(agent.got("session/new")).toMatchObject([{ mcpServers: [{ name: "sums" }] }]);
});
