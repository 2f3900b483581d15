// What the page of a run says of requests and of trust, in real Chromium. The workers are scripted.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { GREEN, testFile } from "../proof/shop.ts";
import { block, createProject, fact } from "../support/project.ts";
import { runFlow, runJson, scriptedWorker, workflowFile } from "../support/scripted.ts";
import { NO_FINDINGS, saying, setUp, writing } from "../workflows/cart.ts";
import { button, expectText, expectUsable } from "./open.ts";
import { expectLines, fileCard, openRun } from "./review.ts";

const TRUE = block([fact("a.txt", 1, "one")]);

test("a request records what its rejection leads to, and a loop's last round promises no other", async () => {
  const project = createProject();
  const asks = { name: "asks", command: "true", humanConfirm: true, continueOnFailure: true };
  await runFlow(project, [
    { name: "tries", repeat: { max: 2, until: "asks.ok", exhausted: "continue" }, phases: [asks] },
    { name: "last", command: "true", humanConfirm: true },
  ]);
  let run;
  for (let times = 0; times < 3; times++) run = await runJson(project, ["resume", "--reject", "No."]);
  expect(run.status).toBe("failed");
  expect(run.events("pause.requested").map(({ key, onReject }) => [key, onReject])).toEqual([
    ["tries#1/asks", "round"],
    ["tries#2/asks", "continue"],
    ["last", "stop"],
  ]);
});

describe("the page of a run", { tags: ["chromium", "peers"], timeout: 400_000 }, () => {
  test("in feature, each request shows its own work, and Send back starts a round as it says", async () => {
    const code = "export const count = (prices) => prices.length;";
    const tests = testFile('import { count } from "../lib/count.js";', { counts: ["count([5])", 1] });
    const design = `## Counting\n\nIt adds **one** function. ${"It counts the prices in a list. ".repeat(20)}`;
    const script = {
      design: saying({ design, files: ["lib/count.js"], tests: ["test/count.test.js"] }, [
        fact("package.json", 1, "{"),
      ]),
      author: writing({ "test/count.test.js": tests, "lib/count.js": code }),
      review: NO_FINDINGS,
    };
    const { project, run, brief } = setUp(script, GREEN, { config: { tests: "node --test" } });
    const page = await openRun(project, await run("feature", "Count the items"));
    const card = page.getByLabel("Decision");

    await expectText(card).toMatch(
      /^drafts › round 1 › proposal is waiting.*Send back: The workflow starts another round/s,
    );
    await expectText(card.locator(".markdown strong")).toBe("one");
    await expectUsable(page, "design");
    await page.getByLabel("Your comment").fill("Name it count.");
    await button(page, "Send back").click();
    await expectText(card).toMatch(/^drafts › round 2 › proposal/);
    expect(brief("design")).toContain("Name it count.");
    expect(await page.getByLabel("Your comment").inputValue()).toBe("");

    await button(page, "drafts › round 1 › design, accepted").click();
    await expectText(page.getByLabel("Data").last()).toMatch(
      /files\s+lib\/count\.js\s+tests\s+test\/count\.test\.js/,
    );
    await button(page, "Approve").click();
    await expectText(card).toMatch(/^versions › round 1 › result.*proved.*Read the change to 2 files/s);
    await expectLines(fileCard(page, "lib/count.js")).toEqual([`+${code}`]);
    await expectUsable(page, "result");

    expect((await project.agent(["undo"])).exitCode).toBe(0);
    await expectText(page.locator("main > header .status").first()).toBe("undone");
    await button(page, "Phases").click();
    await expectText(page.locator("main")).not.toMatch(/waiting|paused|approval/);
  });

  test("a false quote or a failure that was let through is never green, and a corrected quote is never red", async () => {
    const project = createProject({ "a.txt": "one\ntwo\n" });
    scriptedWorker(project, {
      lax: block([fact("a.txt", 1, "uno", { claim: "It is in Spanish" })]),
      mended: block([fact("a.txt", 1, "two")]),
      checked: [`I looked **hard**.\n${block([fact("a.txt", 9, "nine")])}`, TRUE],
    });
    const run = await runFlow(project, [
      { name: "lax", prompt: "Look.", verify: "warn" },
      { name: "mended", prompt: "Look.", verify: "relocate" },
      { name: "checked", prompt: "Look.", checks: ["printf '\\033[32mall %s\\033[0m' well"] },
      { name: "test", command: "printf '\\033[31mnot %s\\033[0m' well; exit 1", continueOnFailure: true },
    ]);
    expect(run.status).toBe("accepted");
    const page = await openRun(project, run);
    const phase = page.getByLabel("Phase", { exact: true });

    await expectText(page.locator("main > .trust")).toMatch(/^needs a look 2 to read/);
    await expectText(page.getByLabel("To read")).toMatch(/False quote at a\.txt:1.*test failed/s);
    expect(await page.locator("main > :is(header, .trust) .good").count()).toBe(0);
    await expectText(button(page, "lax, accepted").locator("..").locator(".bar.warning")).toBe(
      "needs a look",
    );

    await page.locator(".attempt summary").first().click();
    await page.getByText("The worker's whole answer").first().click();
    await expectText(page.locator(".attempt").first()).toMatch(/rejected.*I looked \*\*hard\*\*/s);
    await page.getByText("All that it printed").last().click();
    await expectText(page.locator(".attempt").last().locator("pre")).toBe("all well");
    await expectUsable(page, "needs-a-look");

    await button(page, "test, failed").click();
    await expectText(phase.locator("pre")).toBe("not well");
    await button(page, "mended, accepted").click();
    await expectText(phase.locator(".good mark")).toBe("two");
    await expectText(phase.locator(".quote")).toMatch(/^quote corrected to a\.txt:2/);
    expect(await phase.locator(".bad").count()).toBe(0);
    await button(page, "lax, accepted").click();
    await expectText(phase.locator(".quote")).toMatch(/^✗ \w+ a\.txt:1\s+The worker says: It is in Spanish$/);

    await button(page, "Log").click();
    await page.reload();
    await expectText(page.getByLabel("Log")).toContain("not well");
  });

  test("names a fan-out's items and those that run, follows the log, and keeps Markdown from acting", async () => {
    const project = createProject({ "a.txt": "one\n" });
    const gate = join(project.scratch, "go");
    const hostile = [
      "<img src=x onerror=\"document.title='run'\"> <b>bold</b> \x1b[31mred\x1b[0m",
      "![picture](/icon.svg) [click](javascript:alert(1)) [docs](https://example.invalid/docs)",
      "- [x] all done",
      "| a | b |\n| - | - |\n| `1` | 2 |",
    ].join("\n\n");
    const worker = scriptedWorker(project, {
      "each#13/read": { waitFor: gate, answer: `${hostile}\n\n${TRUE}` },
      "*": TRUE,
    });
    const items = Array.from({ length: 13 }, (_, index) => ({ file: `part-${index + 1}.js` }));
    const phases = [
      { name: "each", forEach: "inputs.items", phases: [{ name: "read", prompt: "Read {{ item.file }}." }] },
    ];
    const running = runJson(project, [
      "run",
      workflowFile(project, phases, { inputs: { items: { type: "list", default: items } } }),
    ]);
    await worker.called(13);
    const [{ run }] = JSON.parse((await project.agent(["runs", "--json"])).stdout);
    const page = await openRun(project, { run });

    await expectText(page.getByLabel("Running now")).toMatch(/each › part-13\.js › read$/);
    await expectText(button(page, "each › part-2.js › read, accepted")).toMatch(/^part-2\.js › read/);
    await expectUsable(page, "fan-out");
    await button(page, "Log").click();
    await page.setViewportSize({ width: 1200, height: 400 });
    writeFileSync(gate, "");
    await running;
    const log = page.getByLabel("Log");
    await expectText(log).toMatch(/each › part-13\.js › read.*Run accepted/s);
    const unseen = await log.evaluate((box) => [
      box.scrollTop,
      box.scrollHeight - box.scrollTop - box.clientHeight,
    ]);
    expect(unseen[0]).toBeGreaterThan(0);
    expect(unseen[1]).toBeLessThan(2);

    await button(page, "Phases").click();
    const words = page.locator(".workers-words");
    await expectText(words).toMatch(
      /^The worker's own words.*<b>bold<\/b> red\s+!\[picture\].*\[click\]\(javascript.*\[x\] all done/s,
    );
    expect(await words.locator("img, b, input, a").count()).toBe(0);
    await expectText(words).toContain("[docs](https://example.invalid/docs)");
    await expectText(words.locator("td code")).toBe("1");
  });
});
