// The change viewer, in real Chromium against the real server. The workers are scripted.
import { basename } from "node:path";
import { describe, expect, test } from "vitest";
import { done, night, untilLanded } from "../backlog/night.ts";
import { cartTests, COUNTS, COUNTS_ID, FIXED_CART, GREEN, skipping, TAX, TEST } from "../proof/shop.ts";
import { block, createProject, fact } from "../support/project.ts";
import { runFlow, scriptedWorker } from "../support/scripted.ts";
import { button, expectText, expectUsable, openPage, serve, tabTo } from "./open.ts";
import { chooseChange, expectLines, fileCard, lineAbove, openFile, openRun } from "./review.ts";

const numbered = (word, length) => Array.from({ length }, (_, index) => `${word} ${index + 1}\n`).join("");
const QUOTE = block([fact("README.md", 1, "# Shop")]);

describe("the change viewer", { tags: ["chromium", "peers"], timeout: 400_000 }, () => {
  test("lists every file of a large change, loads them one by one, and shows each whole", async () => {
    const padding = "that is long enough for thirty such files to pass the limit";
    const paths = Array.from({ length: 30 }, (_, index) => `src/part-${index + 10}.txt`);
    const write = Object.fromEntries(
      paths.map((path) => [path, numbered(`${path} has a line ${padding}`, 400)]),
    );
    const project = createProject({ "README.md": "# Shop\n" });
    scriptedWorker(project, { write: { write, answer: QUOTE } });
    const { run } = await runFlow(project, [
      { name: "write", prompt: "Go.", write: ["**"], humanConfirm: true },
    ]);
    const { url, api, origin } = await serve(project);

    const { patch, leftOut } = await (await api(`/runs/${run}/diff`)).json();
    const given = patch.split(/^(?=diff --git )/m);
    expect(given.map((file) => file.match(/^\+src/gm).length)).toEqual(given.map(() => 400));
    expect(leftOut).toEqual(paths.slice(given.length).map((path) => `diff --git a/${path} b/${path}`));
    expect(leftOut.length).toBeGreaterThan(0);
    for (const query of ["", "before=--output=x", `after=${"0".repeat(40)}`]) {
      expect((await api(`/runs/${run}/change/lines?${query}`)).status).toBe(400);
    }

    const page = await openPage(url);
    const loaded = [];
    page.on("request", (request) => request.url().includes("/change/lines") && loaded.push(request.url()));
    await page.goto(`${origin}/#/runs/${run}`);
    await expectText(page.getByLabel("Decision")).toContain("Read the change to 30 files");
    await expectText(page.locator(".change .summary")).toMatch(/^30 files\s+\+12000/);
    expect(await page.getByLabel("Files", { exact: true }).locator(".name").allInnerTexts()).toEqual(
      paths.map((path) => basename(path)),
    );
    expect(loaded.length).toBeLessThan(10);

    for (const path of [paths[15], paths[29]]) {
      await expectLines(await openFile(page, path)).toEqual(
        write[path]
          .trimEnd()
          .split("\n")
          .map((line) => `+${line}`),
      );
    }
    await page.reload();
    await expect
      .poll(async () => Math.round((await fileCard(page, paths[29]).boundingBox()).y), { timeout: 60_000 })
      .toBe(8);

    await page.getByLabel("Filter the list of files").fill("PART-3");
    await expect
      .poll(() => page.getByLabel("Files", { exact: true }).locator(".name").allInnerTexts())
      .toEqual(paths.slice(20).map((path) => basename(path)));
  });

  test("keeps notes when their tab closes, shows them in every tab, and copies those that no worker gets", async () => {
    const project = createProject({ "README.md": "# Shop\n" });
    scriptedWorker(project, { write: { write: { "cart.js": "one\ntwo\n" }, answer: QUOTE } });
    const first = await openRun(
      project,
      await runFlow(project, [{ name: "write", prompt: "Go.", write: ["**"] }]),
    );
    const address = first.url();
    const openTab = async () => {
      const tab = await first.context().newPage();
      await tab.goto(address);
      await button(tab, "Note on line 2").waitFor();
      return tab;
    };
    const beside = await openTab();

    await button(first, "Note on line 2").click();
    await first.getByLabel("Your note on cart.js:2").fill("Why two?");
    await expectText(beside.getByLabel("Your notes")).toContain("Why two?");
    for (const tab of [first, beside]) await tab.close();

    const later = await openTab();
    await later.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await button(later, "Copy the notes").click();
    await expect
      .poll(() => later.evaluate("navigator.clipboard.readText()"))
      .toBe("cart.js:2\n> two\nWhy two?");
  });

  test("shows renames, deletions, modes, binary and huge files, odd names and unseen characters, and no secret", async () => {
    const secret = "sk-ant-scripted-0123456789abcdefghij";
    const odd = 'odd/<img src=x> "a"\tb\n#?&%.txt';
    const code = numbered("const line =", 100);
    const project = createProject({
      "README.md": "# Shop\n",
      ".gitignore": ".env\n",
      ".env": `PAYMENT_API_KEY=${secret}\n`,
      "middle.js": code,
      "old-name.txt": numbered("kept", 30),
      "gone.txt": "-- gone\n",
      "run.sh": "true\n",
      "ends.txt": "one\r\ntwo\r\n",
      "keys.txt": `${secret}\n${numbered("gap", 20)}`,
    });
    const write = {
      "middle.js": code.replace("line = 50\n", "line = 5000\n"),
      "old-name.txt": null,
      "new-name.txt": numbered("kept", 31),
      "gone.txt": null,
      "picture.bin": "\0\x01",
      "ends.txt": "one\r\ntwo\n",
      "keys.txt": `${secret}\n${numbered("gap", 20)}again ${secret}\n`,
      "long.txt": numbered("line", 2500),
      "empty.txt": "",
      [odd]: "<script>alert(1)</script>\x1b[31m\u202eunended",
    };
    const run = `chmod +x run.sh; ln -s middle.js link; node -e 'fs.writeFileSync("huge.txt", "x\\n".repeat(3e6))'`;
    scriptedWorker(project, { write: { write, run, answer: QUOTE } });
    const page = await openRun(
      project,
      await runFlow(project, [{ name: "write", prompt: "Go.", write: ["**"] }]),
    );

    const middle = await openFile(page, "middle.js");
    const around = (numbers) => numbers.map((number) => ` const line = ${number}`);
    await expectLines(middle).toEqual([
      ...around([47, 48, 49]),
      "-const line = 50",
      "+const line = 5000",
      ...around([51, 52, 53]),
    ]);
    await expectText(middle.locator(".diff-code-edit")).toBe("00");
    await expectText(middle.locator(".hljs-keyword").first()).toBe("const");
    await button(middle, "↑ Previous 20").click();
    await expectText(middle.locator(".diff-line").first()).toMatch(/^27\s+27\s+const line = 27$/);
    await button(middle, "Show 26 unchanged lines").click();
    await button(middle, "Show 47 unchanged lines").click();
    await expectLines(middle).toHaveLength(101);
    await page.getByLabel("Side by side").check();
    await expectText(middle.locator(".diff-line", { hasText: "5000" })).toMatch(
      /line = 50\s+50\s+const line = 5000/,
    );
    await page.getByLabel("Side by side").uncheck();
    await middle.getByLabel("Read").check();

    await expectText(await openFile(page, "new-name.txt")).toMatch(
      /\+1\s+renamed from old-name\.txt.*kept 31/s,
    );
    await expectLines(await openFile(page, "gone.txt")).toEqual(["--- gone"]);
    await expectText(await openFile(page, "run.sh")).toContain("plain file → executable");
    await expectText(await openFile(page, "link")).toMatch(/added.*symbolic link.*middle\.js/s);
    await expectText(await openFile(page, "picture.bin")).toContain("A binary file: 2 bytes");
    await expectText(await openFile(page, "huge.txt")).toMatch(
      /Too large.*6,000,000 bytes.*harness-agent diff/,
    );
    await expectText(await openFile(page, "empty.txt")).toContain("An empty file");
    await expectLines(await openFile(page, "ends.txt")).toEqual([" one␍", "-two␍", "+two"]);

    const keys = await openFile(page, "keys.txt");
    await button(keys, "Show 18 unchanged lines").click();
    await expectText(keys).toMatch(/\[masked .*PAYMENT_API_KEY.*again \[masked /s);
    const named = await openFile(page, 'odd/<img src=x> "a"<U+0009>b<U+000A>#?&%.txt');
    await expectLines(named).toEqual(["+<script>alert(1)</script><U+001B>[31m<U+202E>unended"]);
    await expectText(named).toContain("No line end");
    expect(await page.content()).not.toContain(secret);
    expect(await page.locator("main img, main script").count()).toBe(0);

    const long = await openFile(page, "long.txt");
    await long.getByText("500 lines to go").click();
    await expectLines(long).toHaveLength(2500);
    await long.getByLabel("Read").check();
    await page.reload();
    expect(await (await openFile(page, "middle.js")).getByLabel("Read").isChecked()).toBe(true);
    await expectUsable(page, "odd-files");
  });

  test("reviews a backlog whole and task by task, and takes a note on a line to the worker, by keyboard", async () => {
    const marked = `// TODO: round half to even\n${TAX}`;
    const skipped = skipping(GREEN["test/tax.test.js"], "rounds half up");
    const claim = fact("src/cart.js", 1, FIXED_CART.trimEnd(), { claim: "It is flawless" });
    const reordered = { "adds prices": ["total([{ price: 2 }, { price: 1 }])", 3] };
    const testChanges = [{ test: "rounds half up", why: "It is out of date." }];
    const { project, start, callsOf } = night(
      {
        count: [
          done(
            { "src/cart.js": FIXED_CART, "test/cart.test.js": cartTests({ ...reordered, ...COUNTS }) },
            { answer: block([claim]) },
          ),
        ],
        header: {
          after: ["count"],
          turns: [
            done({ "src/cart.js": `${numbered("// Line", 9)}${FIXED_CART}`, "docs/cart.md": "# Cart\n" }),
          ],
        },
        tax: [
          done({ "src/tax.js": marked, "test/tax.test.js": skipped }, { block: { testChanges } }),
          done({ "src/tax.js": `// Rounds half up.\n${TAX}`, "test/tax.test.js": GREEN["test/tax.test.js"] }),
        ],
      },
      { files: GREEN, test: TEST },
    );
    const run = await start();
    expect(run.statuses).toEqual({ count: "landed", header: "landed", tax: "look" });
    const page = await openRun(project, run);

    const list = page.getByLabel("Files", { exact: true });
    await expectText(list).toMatch(
      /^Code\s+src\/\s+cart\.js\s+\+10 −1\s+Tests\s+test\/\s+cart\.test\.js\s+! 1\s+\+5 −1\s+Documents.*docs\/\s+cart\.md\s+\+1$/s,
    );
    const cart = await openFile(page, "src/cart.js");
    await expectText(cart.locator(".authors")).toMatch(
      /proved count: Do count .*1 fixed.*\s+proved header: Do header .*no test needs this change/,
    );
    await expectText(cart.locator(".quote")).toMatch(
      /^✓ quote matches src\/cart\.js:1\s+The worker says: It is flawless$/,
    );
    // The later task has moved the quoted line.
    await expectText(lineAbove(cart, "quote matches")).toMatch(/^\s*10\s+export const total/);
    const tests = await openFile(page, "test/cart.test.js");
    await expectText(tests).toContain(`✓ ${COUNTS_ID}`);
    await expectText(lineAbove(tests, "edited test")).toMatch(/adds prices|price: 2 }, {/);
    await expectUsable(page, "branch");

    await button(cart, "header: Do header").click();
    await expectText(list).toMatch(/^Code\s+src\/\s+cart\.js\s+\+9\s+Documents/);

    await chooseChange(page, "tax: Do tax · not landed: look");
    const card = page.locator("section.decision");
    await expectText(card).toMatch(
      /needs a look.*DROPPED.*The worker says: It is out of date\..*Send back: The worker gets/s,
    );
    await expectText(lineAbove(await openFile(page, "test/tax.test.js"), "DROPPED")).toContain("test.skip(");
    const tax = await openFile(page, "src/tax.js");
    await expectText(lineAbove(tax, "placeholder")).toContain("// TODO");

    await page.reload();
    await tabTo(page, button(tax, "Note on line 1"));
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    const note = page.getByLabel("Your note on src/tax.js:2");
    await tax.locator("textarea:focus").waitFor();
    await page.keyboard.type("Keep this rounding.");
    await card.getByLabel("Your comment").fill("Do not skip tests.");
    await expectUsable(page, "task");

    await page.getByRole("navigation").getByRole("link", { name: "Stats" }).click();
    await page.goBack();
    await page.reload();
    expect(await note.inputValue()).toBe("Keep this rounding.");
    await tabTo(page, button(card, "Approve"));
    await page.keyboard.press("Shift+Tab");
    await page.keyboard.press("Enter");
    await expectText(page.locator("main > header")).toContain("3 of 3 landed");
    await expectText(page.locator(".next-steps")).toContain(`git merge ${run.branch}`);
    expect(callsOf("tax")[1].prompt).toContain(
      `Do not skip tests.\n\nsrc/tax.js:2\n> ${TAX}Keep this rounding.`,
    );
    expect(await page.getByText("Keep this rounding.").count()).toBe(0);

    await button(page, "Phases").click();
    await button(page, "tax: Do tax › landing, accepted").waitFor();
    await chooseChange(page, "Attempt 2 (accepted), compared with the one before");
    await expectLines(await openFile(page, "src/tax.js")).toEqual([
      "-// TODO: round half to even",
      "+// Rounds half up.",
      ` ${TAX.trimEnd()}`,
    ]);
    await expectUsable(page, "attempts");
  });

  test("after a conflict, compares the attempts without what landed elsewhere", async () => {
    const { project, start } = night({
      first: [done({ "notes.txt": "first\n", "other.txt": "other\n" })],
      second: [
        done({ "notes.txt": "second\n" }, { run: untilLanded("first") }),
        done({ "notes.txt": "first\nsecond\n" }),
      ],
    });
    const run = await start("--branch", "night", "--parallel", "2");
    expect(run.events("item.returned")).toHaveLength(1);
    const page = await openRun(project, run, { phase: "tasks#2/task" });

    await page.locator(".attempt summary").first().click();
    await expectText(page.locator(".attempt").first()).toMatch(/came back from its landing.*notes\.txt/);
    await chooseChange(page, "Attempt 1 (accepted)");
    await expectLines(fileCard(page, "notes.txt")).toEqual(["-one", "+second"]);
    await chooseChange(page, "Attempt 2 (accepted), compared with the one before");
    await expectLines(fileCard(page, "notes.txt")).toEqual(["+first", " second"]);
    await expectText(page.locator(".change .summary")).toMatch(/^1 file/);
  });
});
