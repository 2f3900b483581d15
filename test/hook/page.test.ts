// A conversation that the hook recorded, in real Chromium.
import { expect, test } from "vitest";
import { COUNTS_ID, FIXED_CART, RED } from "../proof/shop.ts";
import { createProject } from "../support/project.ts";
import { expectText, openPage, serve } from "../web/open.ts";
import { conversationIn } from "./conversation.ts";

test(
  "the page shows a turn's proof and change, and takes no message",
  { tags: ["chromium", "peers", "bwrap"] },
  async () => {
    const project = createProject(RED);
    const agent = conversationIn(project);
    await agent.prompt("Count the quantity.");
    project.write({ "src/cart.js": FIXED_CART });
    const [run] = /\w+$/.exec((await agent.stop()).systemMessage);

    const page = await openPage((await serve(project)).url);
    await page.getByRole("link", { name: run }).click();
    await expectText(page.locator("main")).toContain(COUNTS_ID);
    await expectText(page.getByLabel("Changes")).toContain(FIXED_CART.trim());
    expect(await page.locator('textarea, a[href^="#/chat/"]').count()).toBe(0);
  },
);
