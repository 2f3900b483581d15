// The inbox, the table of tasks and the stats, in real Chromium. The model and the workers are scripted.
import { once } from "node:events";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { blocked, done, night } from "../backlog/night.ts";
import { FIXED_CART, RED, ROUNDS, skipping, taxTests, TEST } from "../proof/shop.ts";
import { call, startModelServer } from "../support/model-server.ts";
import { block, createProject, fact } from "../support/project.ts";
import { runJson, scriptedWorker, workflowFile } from "../support/scripted.ts";
import { button, expectText, expectUsable, openPage, PHONE, serve, tabTo } from "./open.ts";

const TRUE = block([fact("a.txt", 1, "one")]);
const MARKUP = "<img src=x><b>Which</b> colour?";

const expectTitle = (page) => expect.poll(() => page.title(), { timeout: 60_000 });
const expectRows = (page) =>
  expect.poll(() => page.locator(".opens .title").allInnerTexts(), { timeout: 60_000 });
const rowOf = (page, title) => page.locator(".inbox .card > li", { hasText: title });

function runTask(project, task, phases, { args = [], env } = {}) {
  const file = workflowFile(project, phases, { inputs: { task: {} } });
  return runJson(project, ["run", file, task, ...args], { env });
}

/** A relay to the server, whose connections the test can cut. */
async function relayTo(port) {
  const sockets = new Set();
  let isCut = false;
  const relay = createServer((socket) => {
    if (isCut) return socket.destroy();
    const upstream = connect(port, "127.0.0.1");
    for (const each of [socket, upstream]) sockets.add(each.on("error", () => undefined));
    return socket.pipe(upstream).pipe(socket);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  function cut() {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  }
  onTestFinished(() => {
    relay.close();
    cut();
  });
  return { origin: `http://127.0.0.1:${relay.address().port}`, cut, mend: () => (isCut = false) };
}

describe("the inbox", { tags: ["chromium", "peers"], timeout: 600_000 }, () => {
  test("puts what waits first with its reason, and keeps its filter and search in the address", async () => {
    const project = createProject({ "a.txt": "one\n" });
    const model = await startModelServer();
    scriptedWorker(project, { look: TRUE, loose: block([fact("a.txt", 1, "two")]), crash: { exit: 1 } });
    const { url, api } = await serve(project);
    const page = await openPage(url);
    await expectText(page.locator("main")).toMatch(
      /No runs here yet.*harness-agent doctor.*harness-agent demo/s,
    );
    await expectUsable(page, "inbox-empty");

    const sign = await runTask(project, "Sign off", [{ name: "look", prompt: "Go.", humanConfirm: true }]);
    await runTask(project, "Paint", [{ name: "colour", ask: MARKUP }]);
    await runTask(project, "Guess", [{ name: "loose", prompt: "Go.", verify: "warn" }]);
    model.script({ ...call("read", { path: "a.txt" }), usage: { input: 500, cost: 0.25 } });
    await runTask(project, "Spend", [{ name: "spend", prompt: "Go.", executor: "agent" }], {
      args: ["--budget", "tokens=100"],
      env: model.env("openrouter"),
    });
    await runTask(project, "Crash", [{ name: "crash", prompt: "Go." }]);
    await runTask(project, "Survey", [{ name: "look", prompt: "Go." }]);
    const damaged = join(dirname(sign.journal), "../damaged");
    cpSync(dirname(sign.journal), damaged, { recursive: true });
    const lines = readFileSync(sign.journal, "utf8");
    writeFileSync(join(damaged, "journal.jsonl"), lines.replace('"seq":3,', '"seq":3,,'));

    await expectRows(page).toEqual(["Sign off", "Paint", "Guess", "Spend", "Survey", "Crash"]);
    await expectText(page.getByRole("alert")).toMatch(/damaged.*at line 3/);
    await expectText(rowOf(page, "Sign off")).toMatch(/Approval\s+look waits for your approval/);
    await expectText(rowOf(page, "Paint")).toContain(MARKUP);
    await expectText(rowOf(page, "Guess")).toMatch(/needs a look.*False quote at a\.txt:1/s);
    await expectText(rowOf(page, "Spend")).toMatch(/paused: budget.*Paused.*budget/s);
    await expectText(rowOf(page, "Survey")).toMatch(/accepted\s+quotes only/);
    expect(await page.locator("main :is(img, b, .good)").count()).toBe(0);
    await expectText(page.getByLabel("Filter")).toMatch(
      /all 6\s+waiting 4\s+running 0\s+stopped 1\s+done 1/i,
    );
    await expectTitle(page).toBe("(4) project · harness-kit");
    await expectUsable(page, "inbox");

    await tabTo(page, button(page, "waiting 4"));
    await page.keyboard.press("Enter");
    await tabTo(page, page.getByLabel("Search"));
    await page.keyboard.type("FALSE a.txt");
    await expectRows(page).toEqual(["Guess"]);
    await tabTo(page, page.getByRole("link", { name: "Guess" }));
    await page.keyboard.press("Enter");
    await expectText(page.getByRole("heading", { level: 1 })).toBe("flow");
    await page.goBack();
    await page.reload();
    await expectRows(page).toEqual(["Guess"]);
    expect(page.url()).toContain("show=waiting&q=FALSE+a.txt");

    await tabTo(page, button(page, "Mark as read"));
    await page.keyboard.press("Enter");
    await expectText(page.locator("main")).toContain("No run matches");
    const fresh = await (await (await serve(project)).api("/inbox?q=guess")).json();
    expect(fresh).toMatchObject({ waiting: 3, rows: [{ waits: [], trust: { level: "look" } }] });
    expect((await api("/inbox?show=nothing")).status).toBe(400);

    // On a phone, any part of a row opens its run.
    await page.setViewportSize(PHONE);
    await page.getByRole("navigation").getByRole("link", { name: "Inbox" }).click();
    await rowOf(page, "Sign off").click({ position: { x: 340, y: 70 } });
    await button(page, "Approve").waitFor();
    await project.agent(["undo", sign.run]);
    await expectTitle(page).toBe("(2) project · harness-kit");

    await page.setViewportSize({ width: 1200, height: 900 });
    await page.getByRole("link", { name: "Stats" }).click();
    await expectText(page.locator("main > header")).toMatch(/4 jobs in 6 runs, at least \$0\.25/);
    await expectText(page.getByLabel("Accepted unverified")).toContain("(1/4)");
    await runTask(project, "Survey again", [{ name: "look", prompt: "Go." }]);
    await expectText(page.locator("main > header")).toContain("5 jobs in 7 runs");
    await expectUsable(page, "stats");
  });

  test("catches up after a dropped connection, keeps a good token over an old address, and pages its rows", async () => {
    const project = createProject({ "a.txt": "one\n" });
    const gate = join(project.scratch, "go");
    const worker = scriptedWorker(project, { look: { waitFor: gate, answer: TRUE } });
    const running = runTask(project, "Survey", [{ name: "look", prompt: "Go." }]);
    const { port, token } = await serve(project);
    const { origin, cut, mend } = await relayTo(port);
    await worker.called();
    const page = await openPage(`${origin}/#token=${token}`);
    await expectRows(page).toEqual(["Survey"]);

    cut();
    await expectText(page.getByRole("alert")).toContain("does not answer");
    await expectRows(page).toEqual(["Survey"]);
    mend();
    await page.getByRole("link", { name: "Survey" }).click();
    const status = page.locator("main > header .status");
    await expectText(status).toBe("running");

    cut();
    await expectText(page.getByRole("alert")).toContain("does not answer");
    writeFileSync(gate, "");
    const { journal } = await running;
    mend();
    await expectText(status).toBe("accepted");
    expect(await page.getByRole("alert").count()).toBe(0);

    await page.goto("about:blank");
    await page.goto(`${origin}/#token=${"0".repeat(48)}`);
    await expectRows(page).toEqual(["Survey"]);
    await page.reload();
    await expectRows(page).toEqual(["Survey"]);

    const folder = dirname(journal);
    for (let copy = 1; copy < 35; copy++) cpSync(folder, `${folder}-${copy}`, { recursive: true });
    await button(page, "Show more (5 left)").click();
    await expectRows(page).toHaveLength(35);
  });

  test("names each task of a backlog that waits, and its table takes a decision on each", async () => {
    const skipped = { "test/tax.test.js": skipping(taxTests(ROUNDS), "rounds half up") };
    const why = { testChanges: [{ test: "rounds half up", why: "Rounding is to be redone." }] };
    const { project, start, callsOf } = night(
      {
        count: [done({ "src/cart.js": FIXED_CART })],
        skip: { after: ["count"], turns: [done(skipped, { block: why })] },
        rate: { after: ["count"], turns: [blocked("Which rate?"), done({ "rate.txt": "8\n" })] },
      },
      { files: RED, test: TEST },
    );
    const { run } = await start();
    const page = await openPage((await serve(project)).url);
    await expectText(page.getByLabel("Waiting for you")).toMatch(
      /1 of 3 landed.*Approval\s+skip: Do skip\s+DROPPED.*Question\s+rate: Do rate.*Which rate\?/s,
    );
    await expectUsable(page, "inbox-backlog");

    await page.getByRole("link", { name: run }).click();
    const task = (id) => page.getByLabel("Tasks").getByLabel(`Do ${id}`);
    await expectText(task("count").locator(".good")).toBe("proved");
    await expectText(task("skip")).toMatch(/needs a look.*The worker says: Rounding/s);
    await task("rate").getByLabel("Your answer").fill("Eight.");
    await page.reload();
    await expectText(page.getByLabel("Changes")).toContain("count = 1");
    await expectUsable(page, "tasks");

    await tabTo(page, button(task("skip"), "Approve"));
    await page.keyboard.press("Enter");
    await expectText(task("skip")).toMatch(/Do skip\s+landed/);
    await button(task("rate"), "Answer").click();
    await expectText(page.locator("main > header")).toContain("3 of 3 landed");
    expect(callsOf("rate")[1].prompt).toContain("Eight.");
    await expectTitle(page).toBe("project · harness-kit");
  });
});
