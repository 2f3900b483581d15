// The model and the workers here are scripted.
import { readFileSync, rmSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { createStreamMask } from "../../src/journal/file/secrets.ts";
import { routes } from "../../src/web/routes.ts";
import { call, startModelServer } from "../support/model-server.ts";
import { isRunning } from "../support/processes.ts";
import { block, createProject, fact, packageRoot } from "../support/project.ts";
import { runFlow, scriptedWorker } from "../support/scripted.ts";
import { serve } from "./open.ts";

const TRUE = block([fact("a.txt", 1, "one")]);
const linesOf = async (response) =>
  (await response.text())
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
const statusOf = async (api) => (await (await api("/runs")).json()).runs[0].status;
const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 200 });

// What is released is kept: a route may join this record, and none may leave it.
test("the routes are those on record, and the manual lists them", () => {
  const record = [
    "GET /api/runs",
    "GET /api/inbox",
    "GET /api/stats",
    "GET /api/runs/:run/updates",
    "GET /api/runs/:run/diff",
    "GET /api/runs/:run/change",
    "GET /api/runs/:run/change/details",
    "GET /api/runs/:run/change/lines",
    "GET /api/runs/:run/outputs/:seq",
    "GET /api/runs/:run/attempts/:seq/claims/:index/source",
    "POST /api/runs/:run/decision",
    "POST /api/runs/:run/read",
    "POST /api/conversations/:run/messages",
    "POST /api/conversations/:run/cancel",
    "POST /api/conversations/:run/retry",
    "POST /api/conversations/:run/undo",
    "POST /api/conversations/:run/recover",
  ];
  const answered = routes().routes.filter(({ method }) => method !== "ALL");
  expect(answered.map(({ method, path }) => `${method} /api${path}`)).toEqual(record);
  const manual = readFileSync(join(packageRoot, "docs/reference/web.md"), "utf8");
  expect(manual.match(/(GET|POST) \/api[^`]+/g)).toEqual(record);
});

test("the server is on loopback, and refuses a wrong token, another Host or Origin, and a large request", async () => {
  const project = createProject();
  const { url, origin, port, token, api } = await serve(project);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[\da-f]{48}$/);

  const authorization = `Bearer ${token}`;
  const status = (path, headers, body) =>
    new Promise((resolve, reject) => {
      const outgoing = request(
        origin + path,
        { method: body ? "POST" : "GET", headers, agent: false },
        (response) => resolve(response.resume().statusCode),
      );
      // Written before the end, a body goes in chunks, with no length declared.
      if (body) outgoing.write(body);
      outgoing.on("error", reject).end();
    });
  expect(await status("/api/runs", { authorization, origin })).toBe(200);
  expect(await status("/api/runs", { authorization, host: `localhost:${port}` })).toBe(200);
  expect(await status("/api/runs", {})).toBe(401);
  expect(await status("/api/conversations/a/cancel", { authorization: "Bearer 00" }, "{}")).toBe(401);
  for (const path of ["/", "/api/runs"]) {
    for (const host of ["rebound.invalid", `127.0.0.1.invalid:${port}`]) {
      expect(await status(path, { authorization, host })).toBe(403);
    }
    for (const other of ["null", "http://127.0.0.1:1"]) {
      expect(await status(path, { authorization, origin: other })).toBe(403);
    }
  }
  expect(
    await status("/api/conversations/a/messages", { authorization, "content-length": "2000000" }, "{"),
  ).toBe(413);
  expect(await status("/api/conversations/a/messages", { authorization }, "x".repeat(2 ** 20 + 1))).toBe(413);
  expect((await api("/conversations/a/messages", { id: "m", text: " " })).status).toBe(400);
  expect(await linesOf(await api("/conversations/..%2Fup/messages", { id: "m", text: "Hi" }))).toMatchObject([
    { error: expect.stringContaining("session id") },
  ]);

  const nothing = await api("/nothing");
  expect([nothing.status, await nothing.json()]).toEqual([404, { error: expect.stringContaining("route") }]);

  const page = await fetch(origin);
  expect(page.headers.get("content-security-policy")).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  expect(await page.text()).not.toContain(token);
  expect(await project.agent(["web", "--port", port])).toMatchObject({
    exitCode: 2,
    stderr: `Cannot listen on port ${port}: it is in use.`,
  });
});

test("no key reaches the browser in a reply, a cited file or a patch, and no run of another workspace", async () => {
  const model = await startModelServer();
  const key = model.env().ANTHROPIC_API_KEY;
  const project = createProject({ "a.txt": "one\n" });
  scriptedWorker(project, { leak: { write: { "a.txt": `one\n${key}\n` }, answer: TRUE } });
  const run = await runFlow(project, [{ name: "leak", prompt: "Go.", write: ["a.txt"] }], {
    inputs: { task: { default: key } },
  });
  const { api, token } = await serve(project, { args: ["--executor", "agent"], env: model.env() });

  model.script(`The key is ${key}.`);
  const [{ seq }] = run.events("attempt.started");
  for (const response of [
    await api("/runs"),
    await api("/inbox"),
    await api(`/runs/${run.run}/diff?rejected=false`),
    await api(`/runs/${run.run}/attempts/${seq}/claims/0/source`),
  ]) {
    const text = await response.text();
    expect(text).toContain("[masked ANTHROPIC_API_KEY]");
    expect(text).not.toContain(key);
  }
  // The scripted model sends its reply in two pieces, each with a part of the key.
  const updates = await linesOf(await api("/conversations/talk/messages", { id: "m", text: "Which key?" }));
  expect(updates.map(({ text }) => text).join("")).toBe("The key is [masked ANTHROPIC_API_KEY].".repeat(2));

  const other = await serve(project, { args: ["--workspace", project.env.TMPDIR] });
  expect(other.token).not.toBe(token);
  expect(await (await other.api(`/runs/${run.run}/diff`)).json()).toEqual({
    error: `Run ${run.run} is of another workspace.`,
  });
});

test("--model and --allow reach a conversation's worker", async () => {
  const project = createProject({ "a.txt": "one\n" });
  const model = await startModelServer();
  model.script(call("shell", { command: "echo allowed" }), call("shell", { command: "touch b.txt" }), TRUE);
  const { api } = await serve(project, {
    args: ["--model", "anthropic/chosen", "--allow", "echo"],
    env: model.env(),
  });
  const updates = await linesOf(await api("/conversations/talk/messages", { id: "m", text: "Try both." }));
  expect(updates.at(-1)).toMatchObject({ status: "accepted" });
  expect(model.requests[0].body.model).toBe("chosen");
  expect(model.requests[1].last).toMatch(/^allowed$/m);
  expect(project.exists("b.txt")).toBe(false);
});

test("a streamed key is masked wherever the stream cuts it", () => {
  const text = "sk-sk-0123456789, then sk-0123456789.";
  for (let size = 1; size <= text.length; size++) {
    const mask = createStreamMask({ API_KEY: "sk-0123456789" });
    const pieces = text.match(new RegExp(`.{1,${size}}`, "g"));
    expect(pieces.map(mask).join("")).toBe("sk-[masked API_KEY], then [masked API_KEY].");
  }
});

test("a message id is answered once, even when it is sent twice at once, and a terminal can take the next turn", async () => {
  const project = createProject();
  const worker = scriptedWorker(project, { "*": "Hello." });
  const { api } = await serve(project);
  const send = async (text) =>
    (await linesOf(await api("/conversations/talk/messages", { id: "m1", text }))).at(-1);

  const both = await Promise.all([send("Hi"), send("Hi")]);
  expect(both).toMatchObject([{ output: "Hello." }, { output: "Hello." }]);
  expect(both.filter(({ repeated }) => repeated)).toHaveLength(1);
  expect(await send("Something else")).toEqual({ error: expect.stringContaining("Conflict") });
  expect((await project.agent(["-p", "More", "--session", "talk"])).exitCode).toBe(0);
  expect(worker.keys()).toEqual(["turn#1", "turn#2"]);
  expect((await (await api("/conversations/talk/cancel", {})).json()).error).toContain("no turn to cancel");
});

test("a decision on a request that has been overtaken is refused, and stopping the server interrupts its run", async () => {
  const project = createProject({ "a.txt": "one\n" });
  const worker = scriptedWorker(project, { slow: { waitFor: join(project.scratch, "never") } });
  const run = await runFlow(project, [
    { name: "first", command: "true", humanConfirm: true },
    { name: "second", command: "true", humanConfirm: true },
    { name: "slow", prompt: "Go." },
  ]);
  const { api, server } = await serve(project);
  const approve = (index) =>
    api(`/runs/${run.run}/decision`, {
      request: run.events("pause.requested")[index].seq,
      decision: "approve",
    });

  await project.agent(["resume", "--approve"]);
  expect(await (await approve(0)).json()).toEqual({
    error: expect.stringMatching(/moved on.* second /),
  });
  expect(run.events("pause.answered")).toHaveLength(1);

  // Jobs that are meant for remote workers are not quietly run here instead.
  project.write({ ".harness-kit/config.yaml": 'temporal: { address: "127.0.0.1:0" }' });
  expect((await (await approve(1)).json()).error).toContain("Add --git-remote URL");
  rmSync(join(project.root, ".harness-kit"), { recursive: true });

  expect((await approve(1)).status).toBe(200);
  await worker.called();
  await until(async () => expect(await statusOf(api)).toBe("running"));
  server.kill("SIGINT");
  expect((await server).exitCode).toBe(0);
  expect(run.events().at(-1)).toMatchObject({ type: "run.settled", status: "interrupted" });
  expect(isRunning(worker.calls()[0].pid)).toBe(false);
});

test("a server that a run started cannot approve anything", async () => {
  const project = createProject();
  const run = await runFlow(project, [{ name: "first", command: "env", humanConfirm: true }]);
  const [, name, value] = /^(HK_OWNERS)=(.*)$/m.exec(run.phase("first").output);
  const { api } = await serve(project, { env: { [name]: value } });
  const response = await api(`/runs/${run.run}/decision`, {
    request: run.events("pause.requested")[0].seq,
    decision: "approve",
    text: "",
  });
  expect((await response.json()).error).toContain("Only a person");
  expect(await statusOf(api)).toBe("paused");
});
