// All that shows a backlog. The worker is scripted.
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { consumer } from "../runtime/library/consumer.ts";
import { createProject } from "../support/project.ts";
import { runJson } from "../support/scripted.ts";
import { openTerminal } from "../support/terminal.ts";
import { expectText, openPage, serve } from "../web/open.ts";
import { blocked, done, night, until } from "./night.ts";

const HOSTILE = "@all | <img src=x> \x1b]0;owned\x07`x`";

/** The commands that a text offers, each as its arguments. */
const commandsIn = (text) =>
  [...text.matchAll(/: harness-agent ((?:resume|diff) .*)$/gm)].map(([, words]) => words.split(" "));

test("the end, the receipts and notify put what needs a person first, and the commands work", async () => {
  const stray = { ...done({ "half.txt": "half\n" }), answer: "No block." };
  const { project, args } = night(
    {
      good: {},
      bad: [stray],
      asks: { title: HOSTILE, turns: [blocked(`Which? ${HOSTILE}`), done({ b: "b\n" })] },
    },
    { config: { notify: 'cat >> "$HOME/notified"; echo === >> "$HOME/notified"' } },
  );
  const { exitCode, stderr } = await project.agent(args);
  expect(exitCode).toBe(3);

  const { tasks, branch } = JSON.parse((await project.agent(["report", "--json"])).stdout);
  const commit = project.git("rev-parse", branch);
  expect(tasks).toMatchObject([{ status: "landed", commit }, { status: "failed" }, { status: "question" }]);

  const notified = readFileSync(join(project.env.HOME, "notified"), "utf8").split("===\n").slice(0, -1);
  expect(notified).toEqual([expect.stringContaining("--task asks --answer"), expect.any(String)]);
  const table = new RegExp(
    `^question .*@all[^]*Which\\?[^]*^failed .*Do bad[^]*^landed +proved +${commit.slice(0, 8)} .*Do good`,
    "m",
  );
  for (const text of [stderr, (await project.agent(["report"])).stdout, notified[1]]) {
    expect(text).toMatch(table);
    expect(text).not.toContain("\x1b");
  }

  const rows = (await project.agent(["report", "--format", "markdown"])).stdout.match(/^\|.*/gm);
  const cells = rows.map((row) => row.split(/(?<!\\)\|/).slice(1, -1));
  expect(cells.map((row) => row.length)).toEqual(rows.map(() => cells[0].length));
  expect(cells.slice(2).map(([, status]) => status.trim())).toEqual(["**question**", "**failed**", "landed"]);
  expect(rows.join("\n").replace(/(`+).*?[^`]\1(?!`)/g, "")).not.toMatch(/@all|<img/);

  const [answer, diff] = commandsIn(stderr);
  expect((await project.agent(diff)).stdout).toContain("+half");
  expect((await runJson(project, answer)).tasks[2].status).toBe("landed");
});

test("a task that has spent its share shows its cost, and how to give it more", async () => {
  const { project, evaluate } = consumer({ ".harness-kit/config.yaml": 'notify: cat > "$HOME/notified"' });
  await evaluate(`
    const mine = () => ({ text: "No block.", usage: { inputTokens: 1, outputTokens: 1, usd: 4 } });
    return kit.runBacklog(["Greedy"], { executors: { mine }, executor: "mine", test: "true", taskBudget: { usd: 3 } });`);
  const notified = readFileSync(join(project.env.HOME, "notified"), "utf8");
  expect(notified).toMatch(/^waiting +\$4\.00 +Greedy$[^]*resume \w+ --task-budget 6$/m);
});

test("a notify command that fails is named, and changes no result", async () => {
  const { start } = night({ a: {} }, { config: { notify: "echo no route; exit 7" } });
  expect(await start()).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/notify.* 7\b.*no route/),
  });
});

test("the machine is kept awake while tasks run, and no longer", async () => {
  const { project, worker, start } = night({ a: {} });
  // It stands in for the system's command, and runs what that would.
  const program = join(project.bin, "systemd-inhibit");
  const pidFile = join(project.scratch, "keeper");
  writeFileSync(program, `#!/bin/sh\necho $$ > '${pidFile}'\nshift 3\nexec "$@"\n`);
  chmodSync(program, 0o755);
  worker.rescript({ "*": done({ a: "a\n" }, { waitFor: pidFile }) });

  expect((await start()).status).toBe("accepted");
  const pid = Number(readFileSync(pidFile, "utf8"));
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(/ESRCH/));
});

test("400 tasks fit a terminal, with those at work among them", { tags: ["tmux"] }, async () => {
  const ids = Array.from({ length: 400 }, (_, n) => `t${n + 1}`);
  const { project, worker, args } = night(
    Object.fromEntries(ids.map((id) => [id, id === "t400" ? {} : { after: "t400" }])),
  );
  worker.rescript({ "*": { waitFor: join(project.scratch, "never"), answer: "" } });
  const terminal = openTerminal(project, args, { rows: 14 });

  await terminal.shows(
    /backlog run \w+[^]*t1: Do t1 +waiting[^]*t400: Do t400 +scripted[^]*0 of 400 landed, 1 at work, 399 waiting\nCtrl-C/,
  );
  terminal.press("C-c");
  expect(await terminal.exitCode()).toBe(130);
  expect(terminal.all()).toContain("380 more");
});

test(
  "the terminal shows the first run of the tests, and a task that waits for its copy",
  { tags: ["tmux"] },
  async () => {
    // Every copy that is made after that run never gets ready.
    const setup = `test ! -e "$HOME/../go" || sleep 60`;
    const { project, args } = night(
      { a: {}, b: {} },
      { test: until("test -e ../go"), config: { sandbox: false, fork: { setup } } },
    );
    const terminal = openTerminal(project, args);

    await terminal.shows(/2 waiting · running the tests/);
    writeFileSync(join(project.scratch, "go"), "");
    await terminal.shows(/b: Do b +making a copy\n0 of 2 landed, 2 at work/);
    terminal.press("C-c");
    expect(await terminal.exitCode()).toBe(130);
  },
);

test("/backlog runs one in the REPL, whose /resume takes a task", async () => {
  const { project, args, landedOn } = night(
    { a: [blocked("Which?"), done({ a: "a\n" })], b: [blocked("Which?")] },
    { config: { tests: "true" } },
  );
  const first = await project.agent([], { input: `/backlog ${args[1]} --branch night --parallel 2\n` });
  const [command] = /\/resume \w+ --task a --answer/.exec(first.stdout + first.stderr);
  await project.agent([], { input: `${command} This.\n` });
  expect(landedOn("night")).toEqual(["a"]);
});

test(
  "the page shows the table, and answers the task that is chosen",
  { tags: ["chromium", "peers"] },
  async () => {
    const { project, start, callsOf } = night({
      good: {},
      one: { title: HOSTILE, turns: [blocked("First?")] },
      two: [blocked("Second?"), done({ b: "b\n" })],
    });
    const { run } = await start();
    const page = await openPage((await serve(project)).url);
    await page.getByRole("link", { name: run }).click();
    const table = page.getByRole("region", { name: "Tasks" });
    await expectText(table).toMatch(/<img src=x>.*question.*First\?.*Do two.*Second\?.*Do good\s+landed/s);

    await table.getByRole("button", { name: "Do two" }).click();
    await expectText(page.getByLabel("Decision")).toContain("Second?");
    await page.getByLabel("Decision").getByLabel("Your answer").fill("That one.");
    await page.getByLabel("Decision").getByRole("button", { name: "Answer", exact: true }).click();
    await expectText(table).toMatch(/Do two\s+landed/);
    expect(callsOf("two")[1].prompt).toContain("That one.");
  },
);

test("demo --backlog needs no key and no name in git, and an answer and an approval finish it", async () => {
  const project = createProject({}, { git: false });
  const env = Object.fromEntries(
    Object.keys(project.env).flatMap((name) =>
      /^GIT_(AUTHOR|COMMITTER)/.test(name) ? [[name, undefined]] : [],
    ),
  );
  const demo = await runJson(project, ["demo", "--backlog"], { env });
  expect(demo.exitCode).toBe(0);
  expect(demo.tasks.map(({ status }) => status)).toEqual(["landed", "landed", "landed", "look", "question"]);
  expect(demo.events("item.returned")).toHaveLength(1);
  expect(demo.stderr).toMatch(/^look .*\n +SILENCED .*is free/m);

  const resume = (...flags) => runJson(project, ["resume", demo.run, "--task", ...flags], { env });
  await resume("end-free-shipping", "--approve");
  expect((await resume("add-sales-tax", "--answer", "8%")).exitCode).toBe(0);
});

test("the report says which task each phase belongs to", async () => {
  const { project, start } = night({ a: {}, b: {} });
  await start();
  expect((await project.agent(["report"])).stdout).toMatch(/tasks#2\/task .*\n.*Do b\n/);
});
