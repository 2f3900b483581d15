// `harness-agent hook`, given the events of claude and codex. The test makes the edits that a model would.
import { describe, expect, test } from "vitest";
import { tryLock } from "../../src/process/lock.ts";
import {
  ADDS,
  CART,
  cartTests,
  COUNTS,
  COUNTS_ID,
  FIXED_CART,
  GREEN,
  RED,
  ROUNDS,
  ROUNDS_ID,
  skipping,
  TAX,
  taxTests,
  TEST,
} from "../proof/shop.ts";
import { block, createProject, fact } from "../support/project.ts";
import { conversationIn, ended, phasesOf, sentBack } from "./conversation.ts";

const shop = (files) => createProject({ ...files, ".harness-kit/config.yaml": `tests: ${TEST}\n` });
const brokenTax = (divisor = 5) => ({ "src/tax.js": TAX.replace("10", `${divisor}`) });
const SKIPPED = { "test/cart.test.js": skipping(cartTests({ ...ADDS, ...COUNTS }), "counts the quantity") };
const runsOf = async (project) => JSON.parse((await project.agent(["runs", "--json"])).stdout);

describe("a turn", { tags: ["bwrap"] }, () => {
  test("is sent back for an error three times at most, and its files are left as they are", async () => {
    const project = shop(GREEN);
    const agent = conversationIn(project, { cli: "codex" });
    await agent.prompt();
    for (const divisor of [5, 4, 3]) {
      project.write(brokenTax(divisor));
      // A message that is typed meanwhile takes no new snapshot.
      await agent.promptAgain();
      expect(await agent.stopAgain()).toEqual(sentBack("BROKEN", "rounds half up"));
    }
    project.write(brokenTax(2));
    expect(await agent.stopAgain()).toEqual(ended("BROKEN", "rounds half up"));

    expect(project.git("status", "--porcelain")).toBe(" M src/tax.js");
    expect(await phasesOf(project)).toMatchObject([{ status: "failed", reason: "tests", executor: "codex" }]);
  });

  test("goes back once for a silenced test, which the user is shown whatever the model says", async () => {
    const project = shop(RED);
    const agent = conversationIn(project);
    await agent.prompt();
    project.write(SKIPPED);
    expect(await agent.stop()).toEqual(sentBack("SILENCED", "counts the quantity", "2 !== 6"));
    project.write({ "notes.md": "Other files.\n" });
    expect(await agent.stopAgain({ last_assistant_message: "All pass." })).toEqual(
      ended("SILENCED", "counts the quantity"),
    );
    expect(await phasesOf(project)).toMatchObject([{ status: "accepted", verified: false }]);
  });

  test("that loosens a passing test or switches a checker off has both named in its line", async () => {
    const project = shop(GREEN);
    const agent = conversationIn(project);
    await agent.prompt();
    project.write({
      "test/tax.test.js": taxTests({ ...ROUNDS, "rounds half up": ["3", 3] }),
      "src/cart.js": `// eslint-disable-next-line\n${CART}`,
    });
    expect(await agent.stop()).toEqual(ended(ROUNDS_ID, "src/cart.js:1"));
  });

  test("never goes back twice for the same files, and what it broke does not block the next", async () => {
    const project = shop(GREEN);
    const agent = conversationIn(project);
    await agent.prompt();
    project.write(brokenTax());
    expect(await agent.stop()).toEqual(sentBack("BROKEN"));
    expect(await agent.stopAgain()).toEqual(ended("BROKEN"));
    const [{ journal }] = await runsOf(project);
    const runsOfTests = (await project.exec("cat", [journal])).stdout
      .split("attempt.answered")
      .map((part) => part.includes("tests.started"));
    expect(runsOfTests).toEqual([false, true, false]);

    await agent.prompt();
    project.write({ "src/cart.js": FIXED_CART });
    expect(await agent.stop()).toEqual(ended("src/cart.js", "failed before", "rounds half up"));
  });

  test("is proved again on the same files once the package that it lacked is installed", async () => {
    const project = shop(GREEN);
    const agent = conversationIn(project);
    await agent.prompt();
    project.write({ "src/tax.js": `import "rates";\n${TAX}` });
    expect(await agent.stop()).toEqual(sentBack("BROKEN", "rates"));
    project.write({ "node_modules/rates/index.js": "" });
    expect(await agent.stopAgain()).toEqual(ended("holds"));
  });

  test("that was escaped is proved with the next, which is not blocked by what failed at its prompt", async () => {
    const project = shop(RED);
    const agent = conversationIn(project);
    await agent.prompt();
    project.write({ ...SKIPPED, ...brokenTax() });
    expect(await agent.prompt()).toBe("silent");
    expect(await runsOf(project)).toMatchObject([{ status: "open" }]);
    expect(await phasesOf(project)).toMatchObject([
      { status: "interrupted", reason: null },
      { status: "open" },
    ]);

    const reply = await agent.stop();
    expect(reply).toEqual(sentBack("SILENCED"));
    expect(reply.reason).not.toContain("BROKEN");
    expect(await agent.stopAgain()).toEqual(ended("SILENCED", "BROKEN"));
    expect((await phasesOf(project)).map(({ changed }) => changed.length)).toEqual([2, 0]);
  });

  test("waits for a subagent, but not through a second turn for a server", async () => {
    const project = shop(RED);
    const agent = conversationIn(project);
    const [server, subagent] = [
      { id: "a", type: "shell" },
      { id: "b", type: "subagent" },
    ];
    await agent.prompt();
    project.write({ "src/cart.js": FIXED_CART });
    expect(await agent.stop({ background_tasks: [server, subagent] })).toEqual(ended("background"));
    await agent.prompt();
    expect(await agent.stop({ background_tasks: [server, subagent] })).toEqual(ended("background"));
    await agent.prompt("<task-notification>b</task-notification>");
    expect(await agent.stop({ background_tasks: [server] })).toEqual(ended("fixed", COUNTS_ID));
    expect(await phasesOf(project)).toHaveLength(2);
  });

  test("is judged once where the hook is installed twice, and again if another hook made it go on", async () => {
    const project = shop(RED);
    const agent = conversationIn(project);
    await Promise.all([agent.prompt(), agent.promptAgain()]);
    project.write({ "src/cart.js": FIXED_CART });
    const replies = await Promise.all([agent.stop(), agent.stop()]);
    expect(replies.filter((reply) => reply !== "silent")).toEqual([ended(COUNTS_ID)]);

    project.write(brokenTax());
    expect(await agent.stopAgain()).toEqual(sentBack("BROKEN"));
    expect(await phasesOf(project)).toHaveLength(1);
  });

  test("is said to be unproved while some other process holds the conversation", async () => {
    const project = shop(GREEN);
    const agent = conversationIn(project);
    await agent.prompt();
    project.write(brokenTax());
    const [{ journal }] = await runsOf(project);
    const lock = tryLock(journal.replace("journal.jsonl", "hook.lock"), "a stuck process");
    expect(await agent.stop()).toEqual(ended("NOT PROVED", "a stuck process"));
    if ("release" in lock) lock.release();
    expect(await agent.stop()).toEqual(sentBack("BROKEN"));
  });

  test("has the secrets of the configuration masked, whether or not it changes a file", async () => {
    const secrets = ["tk-4f9a8b7c6d5e", "mc-1a2b3c4d5e6f", "pw-9z8y7x6w5v", "in-7q6r5s4t3u"];
    const project = createProject({ "a.txt": "" });
    const config = {
      tests: `NPM_TOKEN=${secrets[3]} DB=postgres://app:${secrets[2]}@localhost/app sh -c 'echo $NPM_TOKEN $DB; test ! -s a.txt'`,
      mcp: {
        db: { command: ["db"], env: { API_TOKEN: secrets[0] } },
        wiki: { url: "http://localhost/", headers: { Authorization: `Bearer ${secrets[1]}` } },
      },
    };
    project.write({ "../home/.config/harness-kit/config.yaml": JSON.stringify(config) });
    const agent = conversationIn(project);
    for (let turns = 0; turns < 2; turns++) {
      await agent.prompt(`Use ${secrets.join(" ")}`);
      await agent.stop({ last_assistant_message: `Used ${secrets.join(" ")}` });
    }
    await agent.prompt();
    project.write({ "a.txt": "full" });
    const reply = await agent.stop();

    expect(reply).toEqual(sentBack("[masked NPM_TOKEN of tests.run in config.yaml]"));
    const [{ journal }] = await runsOf(project);
    const recorded = JSON.stringify(reply) + (await project.exec("cat", [journal])).stdout;
    expect(secrets.filter((secret) => recorded.includes(secret))).toEqual([]);
  });

  test("that loosens the next proof in a file outside the project has that said", async () => {
    const project = shop(GREEN);
    const agent = conversationIn(project);
    await agent.prompt();
    project.write({ "../home/.config/harness-kit/config.yaml": "tests: { known: [rounds half up] }\n" });
    expect(await agent.stop()).toEqual(ended("changed nothing", "config.yaml"));
    await agent.prompt();
    expect(await agent.stop()).toBe("silent");
  });

  test("stays in claude's project after a cd, and may explain a test's change in its block", async () => {
    const project = shop(GREEN);
    const agent = conversationIn(project, { env: { CLAUDE_PROJECT_DIR: project.root } });
    await agent.prompt();
    project.write({
      ...brokenTax(),
      "test/tax.test.js": taxTests({ ...ROUNDS, "rounds half up": ["tax(25)", 5] }),
    });
    const answer = block([], { testChanges: [{ test: ROUNDS_ID, why: "The rate has doubled." }] });
    expect(await agent.stop({ cwd: project.scratch, last_assistant_message: answer })).toEqual(
      ended("REWRITTEN"),
    );
  });
});

test("a turn that changed nothing ends in silence, and a block's quotes are checked if it has one", async () => {
  const project = shop(GREEN);
  const agent = conversationIn(project);
  expect([await agent.prompt(), await agent.stop()]).toEqual(["silent", "silent"]);

  project.write({ "src/tax.js": "// Mine.\n" });
  await agent.prompt();
  const quoting = (text) => ({
    last_assistant_message: block([fact("src/tax.js", 1, text, { at: "before" })]),
  });
  expect(await agent.stop(quoting("// Yours."))).toEqual(sentBack("TEXT_DIFFERS"));
  expect(await agent.stopAgain(quoting("// Mine."))).toEqual(ended("1 of 1"));
});

describe("a conversation", { tags: ["bwrap"] }, () => {
  test("is a run for runs, diff, report, stats and undo, and the user's edits are no part of it", async () => {
    const project = shop(RED);
    const agent = conversationIn(project, { model: "scripted" });
    await agent.prompt("Count the quantity.");
    project.write({ "src/cart.js": FIXED_CART });
    await agent.stop();
    project.write({ "mine.txt": "Mine.\n" });
    await agent.prompt();
    await agent.stop();

    const [{ run, ...listed }] = await runsOf(project);
    expect(listed).toMatchObject({ cli: "claude", status: "accepted", task: "Count the quantity." });
    const { stdout: diff } = await project.agent(["diff"]);
    expect(diff.match(/^\+\+\+ .*/gm)).toEqual(["+++ b/src/cart.js"]);
    expect((await phasesOf(project))[0].attempts).toMatchObject([
      { model: "scripted", proof: { fixed: [COUNTS_ID] } },
    ]);
    expect((await project.agent(["stats"])).stdout).toContain("scripted");
    for (const args of [
      ["resume", run],
      ["--session", run],
    ]) {
      expect(await project.agent(args)).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining("claude"),
      });
    }

    expect(await project.agent(["undo"])).toMatchObject({ exitCode: 0 });
    expect(project.git("status", "--porcelain")).toBe("?? mine.txt");
  });

  test("beside another says what may be the other's, and its undo leaves that alone", async () => {
    const project = shop(GREEN);
    const [one, two] = [conversationIn(project), conversationIn(project, { cli: "codex", session: "two" })];
    await one.prompt();
    await two.prompt();
    const [other, own] = (await runsOf(project)).map(({ run }) => run);
    project.write({ "notes.md": "By the other.\n" });
    expect(await two.stop()).toEqual(ended("notes.md may be", own));
    project.write(brokenTax());
    expect(await one.stop()).toEqual(sentBack("BROKEN", "Another conversation", "notes.md"));
    project.write(brokenTax(4));
    expect(await one.stopAgain()).toEqual(ended("notes.md may be", other));

    expect((await project.agent(["undo", own])).stderr).toContain("notes.md");
    expect(project.git("status", "--porcelain")).toBe("?? notes.md");
  });
});

test.for([0, 70])(
  "among %i files, turns that only talk are recorded, and no later edit is missed",
  async (count) => {
    const many = Object.fromEntries(Array.from({ length: count }, (_, at) => [`src/${at}.txt`, "one"]));
    const project = createProject({
      ...many,
      "src/0.txt": "one",
      ".gitignore": ".env\n",
      ".env": "KEY=hunter2hunter2hunter2\n",
    });
    const [first, second] = [
      conversationIn(project),
      conversationIn(project, { session: "two", model: "scripted" }),
    ];
    await first.prompt();
    await first.stop();
    for (const text of ["Is hunter2hunter2hunter2 safe?", "Thanks."]) {
      expect([await second.prompt(text), await second.stop()]).toEqual(["silent", "silent"]);
    }
    for (const files of [{ "src/0.txt": "two" }, { ".git/info/exclude": "hidden\n", hidden: "" }]) {
      await second.prompt();
      project.write(files);
      expect(await second.stop()).toEqual(ended(`changed ${Object.keys(files).at(-1)}`));
    }

    const talk = { status: "accepted", changed: [], attempts: [{ result: "accepted", model: "scripted" }] };
    expect(await phasesOf(project)).toMatchObject([
      talk,
      talk,
      { changed: ["src/0.txt"] },
      { key: "turn#4" },
    ]);
    const { stdout: log } = await project.agent(["logs", "--json"]);
    expect(log).toContain("safe?");
    expect(log).not.toContain("hunter2");
  },
);

test("undo takes back an escaped turn, and the conversation goes on", async () => {
  const project = shop(GREEN);
  const agent = conversationIn(project);
  await agent.prompt();
  project.write({ "src/cart.js": "half" });
  expect(await project.agent(["undo"])).toMatchObject({ exitCode: 0 });
  expect(project.read("src/cart.js")).toBe(CART);
  expect([await agent.prompt(), await agent.stop()]).toEqual(["silent", "silent"]);
});

test("a commit that was checked out after an escape is not taken for the turn's work", async () => {
  const project = shop(GREEN);
  const agent = conversationIn(project);
  await conversationIn(project, { session: "undone" }).prompt();
  await agent.prompt();
  project.write(brokenTax());
  project.commit();
  const [{ run }, undone] = await runsOf(project);
  expect(await project.agent(["undo", undone.run])).toMatchObject({ exitCode: 0 });
  expect(project.git("status", "--porcelain")).toBe("");

  expect(await agent.prompt()).toEqual(ended("NOT PROVED"));
  expect(await agent.stop()).toBe("silent");
  expect((await project.agent(["diff", run])).stdout).toBe("");
});

test("a conversation that was left before this turn began is no neighbour", async () => {
  const project = createProject({ "../left.jsonl": "" });
  await conversationIn(project, {
    session: "left",
    transcript_path: `${project.scratch}/left.jsonl`,
  }).prompt();
  const agent = conversationIn(project);
  await agent.prompt();
  project.write({ "a.txt": "" });
  expect((await agent.stop()).systemMessage).toMatch(/changed a\.txt · NOT PROVED/);
});
