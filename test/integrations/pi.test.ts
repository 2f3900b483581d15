/** @module-tag peers */
// The extension inside the real PI. PI's model is scripted.
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, httpError } from "../support/model-server.ts";
import { block, fact, packageRoot } from "../support/project.ts";
import { runJson } from "../support/scripted.ts";
import { piProject } from "./pi.ts";

const FIX = { name: "fix", prompt: "Mend a.", write: ["src/**"] };
const writes = (path, content) => call("write", { path, content });
const quotes = (text, file = "src/a.js") => block([fact(file, 1, text)]);
const never = () => new Promise(() => {});

test("a workflow advances only through the gate, in PI's own turns, and leaves the usual journal", async () => {
  const { project, model, print } = await piProject(
    [
      { ...FIX, prompt: "{{ inputs.task }} for {{ inputs.who }}", checks: ["grep -q fixed src/a.js"] },
      { name: "look", executor: "self", write: [], prompt: "Look at {{ fix.changed }}." },
    ],
    { inputs: { task: {}, who: {} } },
  );
  model.script(quotes("fixed"), writes("src/a.js", "fixed\n"), quotes("fixed"), `Seen.\n${quotes("fixed")}`);

  const result = await print(`/harness run flow.yaml -i who="the team" Mend it, it's broken`);

  expect(result).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/Run \w+: accepted/) });
  const [brief, repair, , next] = model.requests.map(({ last }) => last);
  expect(brief).toContain("Mend it, it's broken for the team");
  expect(repair).toMatch(/TEXT_DIFFERS[^]*grep -q fixed/);
  expect(repair).not.toContain("Mend it,");
  expect(next).toContain('Look at ["src/a.js"]');
  const { usage, phases } = await runJson(project, ["resume"]);
  expect(phases).toMatchObject([{ executor: "pi", attempts: 2, verified: true }, { output: "Seen." }]);
  expect(usage).toMatchObject({ outputTokens: 40, usd: expect.any(Number) });
});

test("edits and commands are held to the job, and what slips through is undone", async () => {
  const { project, model, print } = await piProject([{ ...FIX, allow: ["cp"], retries: 0 }]);
  model.script(
    writes("@notes.md", "mine\n"),
    call("edit", { path: "~/src/a.js", edits: [{ oldText: "broken", newText: "mine" }] }),
    call("bash", { command: "rm notes.md" }),
    call("ls", { path: "src" }),
    call("bash", { command: "cp src/a.js notes.md" }),
    quotes("broken"),
  );

  expect(await print("/harness run flow.yaml")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("failed (scope)"),
  });

  expect(model.requests.slice(1, 5).map(({ last }) => last)).toEqual([
    expect.stringContaining("notes.md is outside your scope"),
    expect.stringContaining("~/src/a.js is outside your scope"),
    expect.stringContaining("`rm notes.md` is not allowed"),
    "a.js",
  ]);
  expect(project.read("notes.md")).toBe("notes\n");
});

test("only the person clears an approval: not the model's words, nor its shell", async () => {
  const { project, model, attend } = await piProject([
    { name: "which", ask: "Which word?" },
    { ...FIX, prompt: "Use {{ which.output }}.", humanConfirm: true },
    { name: "ship", command: "touch shipped" },
  ]);
  const approve = `node ${join(packageRoot, "bin/harness-agent.js")} resume --approve`;
  model.script(writes("src/a.js", "fixed\n"), `Approved.\n${quotes("fixed")}`, quotes("fixed"));
  const pi = attend("plum", "Send it back", "Look again.", "Decide later", "Approve");

  pi.say("/harness run flow.yaml");
  await pi.told(/paused \(approval\)/);
  expect(pi.dialogs[1]).toMatch(/fix is waiting for your approval[^]*\+fixed/);
  expect([model.requests[0].last, model.requests[2].last]).toEqual([
    expect.stringContaining("Use plum."),
    expect.stringContaining("Look again."),
  ]);

  model.script(call("bash", { command: approve }), quotes("fixed"));
  pi.say("Carry on.");
  await pi.told("no false claim");
  expect(model.requests.at(-1).last).toContain("Only a person");
  expect(project.exists("shipped")).toBe(false);

  await pi.idle();
  pi.say("/harness resume");
  await pi.told(/Run \w+: accepted/);
  expect(project.exists("shipped")).toBe(true);
});

test("a run survives Escape, /harness stop and kill -9, and pays for no settled phase twice", async () => {
  const { model, attend, print, asked } = await piProject([{ name: "look", prompt: "Look." }, FIX]);
  model.script(quotes("broken"), never, never, never, writes("src/a.js", "fixed\n"), quotes("fixed"));
  const pi = attend();

  pi.say("/harness run flow.yaml");
  await asked(2);
  pi.say("/harness status");
  await pi.told(/running\n.*look: accepted, quotes only\n.*fix: running/);
  pi.say("/harness run flow.yaml");
  await pi.told("A run is going on");
  pi.send({ type: "abort" });
  await pi.told(/Run \w+: interrupted/);

  pi.say("/harness resume");
  await asked(3);
  pi.say("/harness stop");
  await pi.told(/Run \w+: interrupted/);

  pi.say("/harness resume");
  await asked(4);
  await pi.end("SIGKILL");

  expect(await print("/harness resume")).toMatchObject({ exitCode: 0 });
  expect(model.requests).toHaveLength(6);
  expect(model.requests[4].last).toContain("Mend a.");
});

test("a brief that PI begins only after its run was stopped is not carried out", async () => {
  const { project, model, attend } = await piProject([FIX]);
  project.write({
    "../home/.pi/agent/extensions/slow.js": `export default (pi) => {
      let release;
      pi.registerCommand("release", { handler: async () => release() });
      pi.on("before_agent_start", (_, { ui }) => new Promise((resolve) => ((release = resolve), ui.notify("Held"))));
      pi.on("agent_end", (_, { ui }) => ui.notify("Ended"));
    };`,
  });
  model.script(writes("notes.md", "ungated\n"), "Done.");
  const pi = attend();

  pi.say("/harness run flow.yaml");
  await pi.told("Held");
  pi.say("/harness stop");
  await pi.told(/Run \w+: interrupted/);
  pi.say("/release");
  await pi.told("Ended");
  expect(project.read("notes.md")).toBe("notes\n");
});

test("the writers of a parallel group take turns, each in its copy", async () => {
  const job = { name: "make", prompt: "Make {{ item }}.txt", write: ["*.txt"], allow: ["ls"] };
  const { project, model, print } = await piProject([
    { name: "all", forEach: '["x", "y"]', parallel: 2, phases: [job] },
  ]);
  let file;
  const turn = [
    ({ last }) => writes((file = /Make (\S+)/.exec(last)[1]), "made\n"),
    call("bash", { command: "ls *.txt" }),
    () => quotes("made", file),
  ];
  model.script(...turn, ...turn);

  expect(await print("/harness run flow.yaml")).toMatchObject({ exitCode: 0 });
  expect(model.requests[5].last.trim()).toBe(file);
  expect([project.read("x.txt"), project.read("y.txt")]).toEqual(["made\n", "made\n"]);
});

test("a turn outlasts PI's own retry, and is bounded when PI fails, stalls or never finishes", async () => {
  const go = { prompt: "Look.", continueOnFailure: true };
  const { model, print } = await piProject([
    { name: "retried", ...go },
    { name: "endless", ...go, maxTurns: 1 },
    { name: "stalled", ...go, stallTimeout: "1s" },
    { name: "refused", prompt: "Refused." },
  ]);
  model.script(httpError(503, "overloaded"), quotes("broken"), call("read", { path: "src/a.js" }));
  // A turn that is stopped may or may not have asked the model.
  model.otherwise = ({ last }) => (last.includes("Refused.") ? httpError(401, "bad key") : never());

  const { exitCode, stderr } = await print("/harness run flow.yaml");

  expect(exitCode).toBe(1);
  expect(stderr).toMatch(
    /retried accepted[^]*endless failed \(worker\)[^]*stalled failed \(timeout\)[^]*refused failed \(auth\)/,
  );
});

test("with no person, a pause ends PI with 3, and wrong usage with 2", async () => {
  const { project, print, attend } = await piProject([{ name: "a", command: "true", humanConfirm: true }]);
  expect((await print("/harness run flow.yaml")).exitCode).toBe(3);
  expect(await print("/harness run flow.yaml --yes")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("no option --yes"),
  });

  // Whoever answers the dialogs of a PI that an agent started is that agent.
  project.env.HK_OWNERS = "run/worker";
  const pi = attend("Approve");
  pi.say("/harness resume");
  await pi.told(/Run \w+: (paused|accepted)/);
  expect(pi.dialogs).toEqual([]);
});

test("outside a run, a false block is sent back three times, and then called out", async () => {
  const { model, attend, print } = await piProject([]);
  model.otherwise = quotes("fixed");
  const pi = attend();

  pi.say("Is it fixed?");
  await pi.told("NOT VERIFIED");
  expect(model.requests).toHaveLength(4);
  expect(model.requests[1].last).toContain("TEXT_DIFFERS");

  expect(await print("Is it fixed?")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("NOT VERIFIED"),
  });
});

test(
  "in a terminal, a message waits while the harness checks, and the person approves",
  { tags: ["tmux"] },
  async () => {
    const check = "until test -e ../go; do sleep 0.1; done";
    const { project, model, inTerminal } = await piProject([{ ...FIX, checks: [check], humanConfirm: true }]);
    model.script(writes("src/a.js", "fixed\n"), `Mended.\n${quotes("fixed")}`);
    const terminal = inTerminal();
    // PI draws its editor sooner, and drops what is sent until it has loaded these.
    await terminal.sees("[Extensions]");

    terminal.type("/harness run flow.yaml");
    await terminal.sees("run flow.yaml");
    terminal.press("Enter");
    await terminal.sees("Checking: until");
    terminal.send("Also do this.");
    await terminal.sees("A run is going on");
    project.write({ "../go": "" });
    await terminal.sees(/fix .*your approval/);
    terminal.press("Down", "Enter");

    await terminal.sees(/Run \w+: accepted/);
    await terminal.shows("Also do this.");
    expect(model.requests).toHaveLength(2);
  },
);
