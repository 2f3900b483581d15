import { once } from "node:events";
import { createRequire } from "node:module";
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
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 }, locale: "en-GB", ...options });
  page.setDefaultTimeout(60_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on(
    "console",
    (message) => message.text().includes("Content Security Policy") && errors.push(message.text()),
  );
  onTestFinished(async () => {
    await page.context().close();
    expect(errors).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Expects of a locator's text, and waits for it to come true. */
export const expectText = (locator) => expect.poll(() => locator.innerText(), { timeout: 60_000 });
