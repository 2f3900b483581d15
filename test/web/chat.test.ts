// Conversations in real Chromium, with the built-in agent on a scripted model.
import { describe, expect, test, vi } from "vitest";
import { CART, COUNTS_ID, FIXED_CART, RED, TAX } from "../proof/shop.ts";
import { call, startModelServer } from "../support/model-server.ts";
import { block, createProject, fact } from "../support/project.ts";
import { button, expectText, expectUsable, openPage, serve, tabTo } from "./open.ts";

const TRUE = block([fact("a.txt", 1, "one")]);
const turnOf = (page, number) => page.getByRole("article", { name: `turn#${number}`, exact: true });
const expectMessage = (page) =>
  expect.poll(() => page.getByLabel("Message").inputValue(), { timeout: 60_000 });

describe("chat", { tags: ["chromium", "peers"], timeout: 600_000 }, () => {
  test(
    "shows a turn's quotes, change and proof apart from its words, and undoes it",
    { tags: ["bwrap"] },
    async () => {
      const project = createProject(RED);
      const model = await startModelServer();
      const words = "The total is **fixed**, and tax is 20%. <img src=x>\n\n- It counts `count`.";
      const fixed = fact("src/cart.js", 1, FIXED_CART.trim(), { claim: "Each price counts" });
      const invented = fact("src/tax.js", 1, TAX.replace("10", "5").trim(), { claim: "Tax is <b>20%</b>" });
      model.script(
        call("read", { path: "src/cart.js" }),
        call("write", { path: "src/cart.js", content: FIXED_CART }),
        `${words}\n${block([fixed, invented])}`,
        `${words}\n${block([fixed])}`,
      );
      const page = await openPage((await serve(project, { env: model.env() })).url);

      await tabTo(page, page.getByRole("link", { name: "New conversation" }));
      await page.keyboard.press("Enter");
      await tabTo(page, page.getByLabel("Message"));
      await page.keyboard.type("Count the quantity.");
      await page.goBack();
      await page.goForward();
      await page.reload();
      await expectMessage(page).toBe("Count the quantity.");
      await tabTo(page, page.getByLabel("Message"));
      await page.keyboard.press("Enter");

      const turn = turnOf(page, 1);
      await turn.getByLabel("Proof").waitFor({ timeout: 300_000 });
      await expectText(turn.getByLabel("Proof")).toContain(COUNTS_ID);
      await expectText(turn.locator(".trust")).toMatch(/^The change: proved/);
      await expectText(turn.locator(".workers-words strong")).toBe("fixed");
      await expectText(turn.getByLabel("Quotes")).toMatch(
        /✓ quote matches src\/cart\.js:1\s+The worker says: Each price counts\s+export const total/,
      );
      await expectText(turn.getByLabel("Caught as false")).toMatch(/✗.*src\/tax\.js:1.*Tax is <b>20%<\/b>/s);
      expect(await turn.locator("img, b, .workers-words .good").count()).toBe(0);
      await expectText(page.getByRole("heading", { level: 1 })).toBe("Count the quantity.");
      await expectMessage(page).toBe("");

      await tabTo(page, turn.getByText("Changed src/cart.js"));
      await page.keyboard.press("Enter");
      await expectText(turn.getByLabel("Changes")).toContain("count = 1");
      await expectUsable(page, "chat");

      project.write({ "src/cart.js": "Mine.\n" });
      await button(turn, "Undo").click();
      await expectText(page.getByRole("alert")).toContain("your later edits conflict");
      project.write({ "src/cart.js": FIXED_CART });
      await tabTo(page, button(turn, "Undo"));
      await page.keyboard.press("Enter");
      await expectText(turn.locator("footer")).toContain("undone");
      expect(project.read("src/cart.js")).toBe(CART);
      expect(await turn.locator(".trust").count()).toBe(0);

      await page.getByRole("navigation").getByRole("link", { name: "Inbox" }).click();
      await expectText(page.locator(".opens .title")).toBe("Count the quantity.");
    },
  );

  test("follows a reply as it streams, and a stopped turn shows its changes and can be finished", async () => {
    const project = createProject({ "a.txt": "one\n" });
    const model = await startModelServer();
    const long = `${"Let me think.\n\n".repeat(80)}The end so far.`;
    const writing = (path) => call("write", { path, content: "kiwi\n" });
    model.script(writing("b.txt"), { text: long, cut: "stall" }, `Whole.\n${TRUE}`);
    const { url, api } = await serve(project, { env: model.env() });
    const page = await openPage(url);
    await page.getByRole("link", { name: "New conversation" }).click();
    await page.getByLabel("Message").fill("Ponder.");
    await button(page, "Send").click();

    const end = page.getByText("The end so far.");
    await expect.poll(async () => (await end.boundingBox()).y, { timeout: 60_000 }).toBeLessThan(800);
    await button(page, "Cancel").click();
    await expectText(turnOf(page, 1)).toMatch(/Changed b\.txt.*no test ran on this change.*interrupted/s);
    await expectUsable(page, "chat-stopped");
    await button(page, "Retry").click();
    await expectText(turnOf(page, 1)).toMatch(/Whole\..*Changed b\.txt.*accepted/s);

    model.script(writing("c.txt"), { text: "Half", cut: "stall" }, "Hello.");
    await page.getByLabel("Message").fill("More.");
    await button(page, "Send").click();
    await expectText(turnOf(page, 2)).toContain("Half");
    await button(page, "Cancel").click();
    await page.getByLabel("Message").fill("Greet me.");
    await button(page, "Send").click();
    await expectText(turnOf(page, 3)).toMatch(/Hello\.\s+unverified/);
    await expectText(turnOf(page, 2)).toMatch(/Changed c\.txt.*interrupted/s);

    const [id] = /\w+$/.exec(page.url());
    for (const action of ["undo", "retry"]) {
      const response = await api(`/conversations/${id}/${action}`, { turn: "turn#1" });
      expect(await response.text()).toContain("moved on");
    }
    expect([project.exists("c.txt"), model.requests.length]).toEqual([true, 6]);
  });

  test("finds what a killed turn changed, and goes on with a conversation by the start of its id", async () => {
    const project = createProject({ "a.txt": "one\n" });
    const model = await startModelServer();
    model.script(
      call("write", { path: "b.txt", content: "kiwi\n" }),
      { text: "Half", cut: "stall" },
      "Hello.",
    );
    const running = project.agent(["-p", "Write b.", "--session", "morning"], { env: model.env() });
    await vi.waitFor(() => expect(model.requests).toHaveLength(2), { timeout: 60_000 });
    running.kill("SIGKILL");
    await running;

    const { url, origin, api } = await serve(project, { env: model.env() });
    const page = await openPage(url);
    await page.goto(`${origin}/#/chat/evening`);
    await expectText(page.locator("main")).toMatch(/^There is no run "evening"/);
    await page.goto(`${origin}/#/chat/morn`);
    await button(page, "Find its changes").click();
    await expectText(turnOf(page, 1)).toMatch(/Changed b\.txt.*killed.*interrupted/s);
    await button(page, "Undo").click();
    await expectText(turnOf(page, 1)).toContain("undone");
    expect(project.exists("b.txt")).toBe(false);

    await button(page, "Retry").click();
    await expectText(turnOf(page, 2)).toContain("Hello.");
    model.script("Again.");
    await page.getByLabel("Message").fill("More.");
    await button(page, "Send").click();
    await expectText(turnOf(page, 3)).toContain("Again.");
    expect(await page.locator(".said").allInnerTexts()).toEqual(["Write b.", "Write b.", "More."]);
    expect((await (await api("/runs")).json()).runs).toMatchObject([{ run: "morning" }]);
  });
});
