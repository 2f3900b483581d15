// A conversation that the hook recorded, in real Chromium.
import { expect, test } from "vitest";
import { COUNTS_ID, FIXED_CART, RED } from "../proof/shop.ts";
import { createProject } from "../support/project.ts";
import { expectText, openPage, serve } from "../web/open.ts";
import { conversationIn } from "./conversation.ts";

test(
  "the page shows a turn as open, then with its proof and change, and takes no message",
  { tags: ["chromium", "peers", "bwrap"] },
  async () => {
    const project = createProject(RED);
    const agent = conversationIn(project);
    await agent.prompt("Count the quantity.");
    const page = await openPage((await serve(project)).url);
    await expectText(page.getByLabel("Runs").locator(".status")).toBe("open");
    await page.getByRole("link", { name: "Count the quantity." }).click();
    const turn = page.getByRole("article");
    await expectText(turn.locator(".status")).toBe("open");

    project.write({ "src/cart.js": FIXED_CART });
    await agent.stop();
    await expectText(turn.getByLabel("Proof")).toContain(COUNTS_ID);
    await turn.getByText("Changed src/cart.js").click();
    await expectText(turn.getByLabel("Changes")).toContain(FIXED_CART.trim());
    expect(await page.locator("textarea, .actions button").count()).toBe(0);
  },
);
