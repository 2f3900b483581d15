// Real Chromium against the real server. The model and the workers are scripted.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { block, createProject, fact } from "../support/project.ts";
import { BUGGY, FIXED, sampleRun } from "../support/sample-run.ts";
import { runFlow, scriptedWorker, workflowFile } from "../support/scripted.ts";
import { expectText, openPage, serve } from "./open.ts";

const TRUE = block([fact("a.txt", 1, "one")]);
const button = (page, name) => page.getByRole("button", { name, exact: true });
const runStatus = (page) => page.locator("main > header .status");

describe("the page", { tags: ["chromium", "peers"], timeout: 300_000 }, () => {
  test("shows claims beside the source as it was, diffs and stats, and approves a run", async () => {
    const { project, env, run } = await sampleRun();
    const shown = project.read("src/cart.mjs");
    project.write({ "src/cart.mjs": "Rewritten since.\n" });
    mkdirSync(join(project.env.HARNESS_HOME, "runs/broken"));
    writeFileSync(join(project.env.HARNESS_HOME, "runs/broken/journal.jsonl"), "garbage\n");
    const { url, token } = await serve(project, { env });
    const page = await openPage(url);

    await expectText(page.getByRole("alert")).toMatch(/broken.*damaged at line 1/);
    expect(page.url()).not.toContain(token);
    await page.getByRole("link", { name: run.run }).click();
    await button(page, "Phases").click();
    await expectText(page.locator("mark")).toBe(BUGGY);
    await page.getByRole("button", { name: "Each price is multiplied" }).click();
    await expectText(page.locator("mark")).toBe(FIXED);

    await button(page, "diagnose, accepted").click();
    await page.locator("summary", { hasText: "Attempt 1" }).click();
    const rejected = page.locator(".attempt").first();
    await expectText(rejected.locator(".lines .bad i")).toBe("6");
    await expectText(rejected.locator(".lines .warning mark")).toBe(BUGGY);

    await button(page, "work › patch, accepted").click();
    await expectText(page.getByLabel("Changes")).toMatch(/^1 file.*src\/cart\.mjs/s);
    await page.locator("summary", { hasText: "Attempt 1" }).click();
    await expectText(page.locator(".attempt").first()).toMatch(/exit 1.*expected 6, found 3/s);

    await button(page, "Changes").click();
    await expectText(page.getByLabel("Changes")).toMatch(/src\/cart\.mjs.*README\.md/s);
    await expectText(page.getByLabel("Changes")).toContain(FIXED);
    await button(page, "Rejected work").click();
    await expectText(page.getByLabel("Changes")).toContain("// Passes.");
    await button(page, "Log").click();
    await expectText(page.getByLabel("Log")).toContain("expected 6, found 3");

    await button(page, "Approve").click();
    await expectText(page.locator("main")).toContain("You have edited src/cart.mjs");
    project.write({ "src/cart.mjs": shown });
    await button(page, "Approve").click();
    await expectText(runStatus(page)).toBe("accepted");
    expect(run.events("pause.answered").at(-1)).toMatchObject({
      key: "review",
      decision: "approve",
      by: "person",
    });

    await page.getByRole("link", { name: "Stats" }).click();
    const cost = page.getByLabel("Cost of an accepted job");
    await expectText(cost).toMatch(/agent\s+\$0\.0750\s+scripted\s+unknown/);
    expect(await cost.locator(".bar").count()).toBe(1);
    const chart = page.getByLabel("Accepted first time");
    const [bar, track] = await Promise.all(
      [".bar", ".track"].map((part) => chart.locator(part).first().boundingBox()),
    );
    expect(bar.width / track.width).toBeCloseTo(0.5);
  });

  test("follows another process's parallel jobs as bars, then answers, sends a job back and rejects a command", async () => {
    const project = createProject({ "a.txt": "one\n" });
    const gate = join(project.scratch, "go");
    const worker = scriptedWorker(project, { "*": { waitFor: gate, answer: TRUE } });
    const { url } = await serve(project);
    const page = await openPage(url);
    await expectText(page.locator("main")).toContain("No runs here yet");

    const jobs = ["left", "right"].map((name) => ({ name, prompt: "Look." }));
    const running = project.agent([
      "run",
      workflowFile(project, [
        { name: "both", parallel: true, phases: jobs },
        { name: "colour", ask: "Which colour?" },
        { name: "paint", prompt: "Use {{ colour.output }}.", humanConfirm: true },
        { name: "hang", command: "true", humanConfirm: true },
      ]),
    ]);
    await page.getByLabel("Runs").getByRole("link").click();
    const barOf = (name) =>
      button(page, `both › ${name}, running`)
        .locator("..")
        .locator(".bar.live", { hasText: "scripted" })
        .boundingBox();
    await expect
      .poll(
        async () => {
          const [left, right] = [await barOf("left"), await barOf("right")];
          return (
            left.y !== right.y &&
            Math.min(left.x + left.width, right.x + right.width) - Math.max(left.x, right.x)
          );
        },
        { timeout: 60_000 },
      )
      .toBeGreaterThan(100);
    await expectText(page.locator(".attempt .status")).toBe("running");
    const header = page.locator("main > header");
    const earlier = await header.innerText();
    await expectText(header).not.toBe(earlier);

    writeFileSync(gate, "");
    expect((await running).exitCode).toBe(3);
    await expectText(page.getByLabel("Decision")).toContain("Which colour?");
    await page.getByLabel("Your answer").fill("teal");
    await button(page, "Answer").click();
    await page.getByLabel("Your comment").fill("Darker.");
    await button(page, "Send back").click();
    await worker.called(4);
    expect(
      worker
        .calls()
        .slice(2)
        .map(({ prompt }) => prompt),
    ).toEqual([expect.stringContaining("Use teal."), expect.stringContaining("Darker.")]);
    await expectText(page.getByLabel("Phase")).toMatch(/Sent back by a person.*Darker\..*Attempt 2/s);

    await button(page, "Approve").click();
    await expectText(page.getByLabel("Decision")).toContain("Reject: The run ends as failed");
    await page.getByLabel("Your comment").fill("Not there.");
    await button(page, "Reject").click();
    await expectText(page.getByRole("alert")).toContain("Not there.");
    await expectText(page.locator(".next-steps")).toMatch(/harness-agent resume \w+$/);
    await expectText(page.getByLabel("Phase")).toMatch(/^hang\s+failed: approval/);
  });

  test("keeps a model's text as text, and shows nothing without the token", async () => {
    const markup = "<img src=x onerror=\"document.title='run'\"><b>bold</b>";
    const project = createProject();
    const answer = `${markup}\n${block([fact("<b>.txt", 1, markup, { claim: markup })])}`;
    scriptedWorker(project, { write: { write: { "<b>.txt": `${markup}\n` }, answer } });
    const { run } = await runFlow(project, [{ name: "write", prompt: "Go.", write: ["*"] }]);
    const { url, origin } = await serve(project);

    const page = await openPage(`${origin}/#/runs/${run}`);
    await expectText(page.locator("main")).toMatch(/^Open the address that harness-agent web printed/);
    await page.goto(url);
    await page.getByRole("link", { name: run }).click();
    await button(page, "Phases").click();
    for (const place of [".workers-words", ".claims .says", "mark", ".diff-code-insert", ".pins .says"]) {
      await expectText(page.locator(place)).toContain(markup);
    }
    expect(await page.locator("main img, main b").count()).toBe(0);
    await button(page, "Log").click();
    await expectText(page.getByLabel("Log")).toContain(markup);
    expect(await page.title()).toBe("project · harness-kit");
  });
});
