import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, expect, onTestFinished } from "vitest";
import { peerPath, programPath } from "../support/programs.ts";

/** Starts `harness-agent web`. `api` calls it with the token: a GET, or with a body a POST. */
export async function serve(project, { args = [], env = {} } = {}) {
  const server = project.agent(["web", ...args], { env });
  onTestFinished(async () => {
    server.kill();
    await server;
  });
  const [url] = await Promise.race([
    once(createInterface(server.stdout), "line"),
    server.then(({ stderr }) => Promise.reject(new Error(`The server stopped: ${stderr}`))),
  ]);
  const { origin, port, hash } = new URL(url);
  const token = hash.replace("#token=", "");
  const api = (path, body) =>
    fetch(`${origin}/api${path}`, {
      headers: { authorization: `Bearer ${token}` },
      ...(body !== undefined && { method: "POST", body: JSON.stringify(body) }),
    });
  return { server, url, origin, port, token, api };
}

let browser;
afterAll(() => browser?.close());

/** A page in real Chromium, which can reach no name. The test fails on a script error or a refused inline script. */
export async function openPage(url, options = {}) {
  const { chromium } = createRequire(import.meta.url)(peerPath("playwright-core"));
  browser ??= await chromium.launch({
    executablePath: programPath("chromium"),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  const context = await browser.newContext({
    viewport: { width: 1200, height: 900 },
    locale: "en-GB",
    ...options,
  });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on(
    "console",
    (message) => message.text().includes("Content Security Policy") && errors.push(message.text()),
  );
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Expects of a locator's text, and waits for it to come true. */
export const expectText = (locator) => expect.poll(() => locator.innerText(), { timeout: 60_000 });

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export const PHONE = { width: 390, height: 800 };

/** What axe-core finds wrong with the page as it stands: each rule, with the elements that break it. */
async function violationsOf(page) {
  // Evaluated, since the page's policy refuses an added script.
  await page.evaluate(readFileSync(join(peerPath("axe-core"), "axe.min.js"), "utf8"));
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html).join(" ")}`);
}

/**
 * Expects the page to pass axe-core and not to scroll sideways, on a desktop and a phone, light and dark. With
 * SCREENSHOTS set to a folder, it saves a picture of each there, under `name`.
 */
export async function expectUsable(page, name) {
  const desktop = page.viewportSize();
  for (const viewport of [PHONE, desktop]) {
    await page.setViewportSize(viewport);
    for (const colorScheme of ["dark", "light"]) {
      await page.emulateMedia({ colorScheme });
      const label = `${name}-${viewport.width}-${colorScheme}`;
      const folder = process.env.SCREENSHOTS;
      if (folder) await page.screenshot({ path: join(folder, `${label}.png`), fullPage: true });
      expect(await violationsOf(page), label).toEqual([]);
      expect(await page.evaluate("document.documentElement.scrollWidth"), label).toBe(viewport.width);
    }
  }
}

/** Presses Tab until `locator` has the focus, and expects the focus to be drawn. */
export async function tabTo(page, locator) {
  await locator.waitFor();
  const hasFocus = () => locator.evaluate((element) => element.matches(":focus"));
  for (let presses = 0; presses < 200 && !(await hasFocus()); presses++) await page.keyboard.press("Tab");
  const outline = await locator.evaluate((element) => {
    const { outlineStyle } = element.ownerDocument.defaultView.getComputedStyle(element);
    return { focused: element.matches(":focus-visible"), outlineStyle };
  });
  expect(outline).toMatchObject({ focused: true, outlineStyle: "solid" });
}
