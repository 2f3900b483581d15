// A whole night on the real claude and codex, with the real `node --test`. The model is scripted.
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { GREEN, TAX, taxTests, testFile } from "../proof/shop.ts";
import { block, createProject, fact, packageRoot } from "../support/project.ts";
import { calls, fails, installRealWorkers, writes } from "../support/real-workers.ts";
import { runJson } from "../support/scripted.ts";

const constant = (name, value) => `export const ${name} = ${value};\n`;
const FILES = {
  ...GREEN,
  "src/names.js": constant("names", "[]"),
  "src/fee.js": constant("fee", 1),
  "src/tip.js": constant("tip", 1),
  "test/cart.test.js": testFile(
    'import { fee } from "../src/fee.js";\nimport { tip } from "../src/tip.js";',
    {
      "extras stay under ten": ["fee + tip < 10", true],
    },
  ),
};

/** Each task's `first` turn, and the `later` one that follows a landing that failed, or an answer. */
const TASKS = {
  ann: { first: { "src/names.js": constant("names", '["Ann"]') } },
  bob: {
    afterLanding: "ann",
    first: { "src/names.js": constant("names", '["Bob"]') },
    later: { "src/names.js": constant("names", '["Ann", "Bob"]') },
  },
  fee: { afterStart: "tip", first: { "src/fee.js": constant("fee", 6) } },
  tip: {
    afterLanding: "fee",
    first: { "src/tip.js": constant("tip", 6) },
    later: { "src/tip.js": constant("tip", 3) },
  },
  floor: {
    first: {
      "src/tax.js": TAX.replace("round", "floor"),
      "test/tax.test.js": taxTests({ "is nothing on nothing": ["tax(0)", 0] }),
    },
    block: { testChanges: [{ test: "rounds half up", why: "It rounds down now." }] },
  },
  currency: { blocked: "Which currency?", later: { "src/currency.js": constant("currency", '"EUR"') } },
  limited: { first: { "src/limited.js": constant("limited", true) } },
  ...Object.fromEntries(
    Array.from({ length: 13 }, (_, at) => [
      `plain${at}`,
      { first: { [`src/plain${at}.js`]: constant("value", at) } },
    ]),
  ),
};

const textOf = ({ content }) =>
  Array.isArray(content) ? content.map((part) => part.text).join("\n") : (content ?? "");
const until = (holds) => vi.waitUntil(holds, { timeout: 90_000, interval: 100 });
const IS_LATER = /has landed since you began|A person answers/;

test(
  "twenty tasks, killed twice: every commit passes, and an answer and an approval land the last two",
  { tags: ["peers"], timeout: 600_000 },
  async () => {
    const project = createProject({
      ...FILES,
      "TODO.md": Object.keys(TASKS)
        .map((id) => `- Ticket ${id}\n`)
        .join(""),
    });
    const models = await installRealWorkers(project);
    const subjects = () => project.git("log", "--format=%s", "main..night").split("\n");
    const started = new Set();
    const wentOnInConversation = new Set();
    let kill;

    /** It keeps no state of its own, so that a turn which a kill cut short can begin again. */
    async function model({ worker, request: { messages } }) {
      const asked = messages
        .filter(({ role }) => role === "user")
        .map(textOf)
        .join("\n");
      const [, id] = /^Ticket (\w+)$/m.exec(asked);
      const task = TASKS[id];
      const isLater = IS_LATER.test(asked);
      started.add(id);
      if (id === "limited" && worker === "claude") return fails(429);
      if (id === "plain3") kill?.();
      if (task.afterStart) await until(() => started.has(task.afterStart));
      if (task.afterLanding) await until(() => subjects().includes(`Ticket ${task.afterLanding}`));
      if (task.blocked && !isLater) return block([], { blocked: task.blocked });

      const promptAt = messages.findLastIndex(
        (message) => message.role === "user" && textOf(message).includes("HK_RESULT"),
      );
      if (isLater && messages.slice(0, promptAt).some(({ role }) => role === "assistant")) {
        wentOnInConversation.add(id);
      }
      // claude replaces only a file that it has read.
      const steps = Object.entries(isLater ? task.later : task.first).flatMap(([path, content]) => [
        ...(worker === "claude" ? [calls("Read", { file_path: path })] : []),
        writes(path, content),
      ]);
      const taken = messages.slice(promptAt).filter(({ role }) => role === "tool").length;
      return (
        steps[taken] ?? block([fact("package.json", 1, "{")], { currentWork: `Did ${id}.`, ...task.block })
      );
    }
    for (const each of [models.claude, models.codex]) each.script(...Array(500).fill(model));

    const evening = project.agent(["backlog", "TODO.md", "--branch", "night"]);
    kill = () => evening.kill("SIGKILL");
    expect((await evening).signal).toBe("SIGKILL");
    kill = undefined;
    const preload = join(packageRoot, "test/support/programs/journal-fault.js");
    const midnight = await project.exec(
      "node",
      ["--import", preload, join(packageRoot, "bin/harness-agent.js"), "resume"],
      {
        env: { JOURNAL_FAULT: "killBefore:items.merged" },
      },
    );
    expect(midnight.signal).toBe("SIGKILL");

    const morning = await runJson(project, ["resume"]);
    const open = morning.tasks.filter(({ status }) => status !== "landed");
    expect([morning.exitCode, open]).toMatchObject([
      3,
      [
        { title: "Ticket floor", status: "look", proof: { verdict: "look" } },
        { title: "Ticket currency", status: "question", message: expect.stringContaining("Which currency?") },
      ],
    ]);
    expect(
      morning
        .events("item.returned")
        .map(({ faults }) => faults[0].code)
        .toSorted(),
    ).toEqual(["BROKEN", "CONFLICT"]);
    expect(morning.phase("tasks#7/task").executor).toBe("codex");

    expect((await runJson(project, ["resume", "--task", open[1].id, "--answer", "Euros."])).exitCode).toBe(3);
    const run = await runJson(project, ["resume", "--task", open[0].id, "--approve"]);
    expect(run.exitCode).toBe(0);
    expect(subjects().toSorted()).toEqual(
      Object.keys(TASKS)
        .map((id) => `Ticket ${id}`)
        .toSorted(),
    );
    expect(wentOnInConversation).toEqual(new Set(["bob", "currency", "tip"]));
    // Only those three got a second turn.
    expect(run.events("attempt.answered")).toHaveLength(23);
    expect(project.git("status", "--short", "--branch")).toBe("## main");

    for (const { commit, title } of run.tasks) {
      project.git("switch", "--quiet", "--detach", commit);
      expect([title, (await project.exec("node", ["--test"])).exitCode]).toEqual([title, 0]);
    }
  },
);
