// Finding one's way about the page of a run.
import { expect } from "vitest";
import { openPage, serve } from "./open.ts";

/** `choices` go into the address. */
export async function openRun(project, { run }, choices = {}, options = {}) {
  const { url, origin } = await serve(project, options);
  const page = await openPage(url);
  await page.getByRole("navigation").waitFor();
  await page.goto(`${origin}/#/runs/${run}?${new URLSearchParams(choices)}`);
  return page;
}

export const chooseChange = (page, label) => page.getByLabel("Change of").selectOption({ label });

export const fileCard = (page, path) => page.locator(".file").and(page.getByLabel(path, { exact: true }));

/** Chooses a file from the list, and gives its card. */
export async function openFile(page, path) {
  await page.locator(".file-list").getByTitle(path, { exact: true }).click();
  return fileCard(page, path);
}

/** Expects of the lines that a card shows, each after its sign in a patch. */
export const expectLines = (card) =>
  expect.poll(
    () =>
      card.locator(".diff-code").evaluateAll((cells) =>
        cells.map((cell) => {
          const sign = cell.matches(".diff-code-insert")
            ? "+"
            : cell.matches(".diff-code-delete")
              ? "-"
              : " ";
          return sign + cell.textContent;
        }),
      ),
    { timeout: 60_000 },
  );

/** The line under which a remark stands. */
export const lineAbove = (card, remark) =>
  card.locator(".diff-widget", { hasText: remark }).locator("xpath=preceding-sibling::tr[1]");
