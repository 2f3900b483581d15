// The time from opening a run's page, in real Chromium, until the first changed line is drawn.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { binary, printTable, race, run, scratchRepository } from "../support/bench.js";
import { findProgram, howToGet, PEERS_FOLDER } from "../support/optional-programs.js";

const [FEW, MANY, LINES] = [10, 1000, 100];
const { chromium } = createRequire(import.meta.url)(join(PEERS_FOLDER, "playwright-core"));
const executablePath = findProgram("chromium");
if (!executablePath) throw new Error(`This benchmark needs chromium: ${howToGet("chromium")}`);

const WORKFLOW = `phases:
  - name: edit
    command: 'for file in src/*/*.js; do echo "export const edited = true;" >> "$file"; done'
`;

// Playwright's own waits poll too seldom to time anything.
const FIRST_LINE_DRAWN = `new Promise(function look(resolve) {
  const isThere = document.querySelector(".diff-code-insert");
  requestAnimationFrame(() => (isThere ? resolve() : look(resolve)));
})`;

/** Serves a project whose one run has changed each of its files. */
async function serveChange(size) {
  const source = (file) =>
    Array.from({ length: LINES }, (_, line) => `export const value${line} = ${file};\n`).join("");
  const files = Object.fromEntries(
    Array.from({ length: size }, (_, file) => [`src/part${file % 25}/file${file}.js`, source(file)]),
  );
  const { cwd, env } = await scratchRepository({ ...files, "edit.yaml": WORKFLOW });
  const agent = binary("harness-agent");
  const { stdout } = run(process.execPath, [agent, "run", join(cwd, "edit.yaml"), "--json"], { cwd, env });
  const server = spawn(process.execPath, [agent, "web"], { cwd, env, stdio: ["ignore", "pipe", "ignore"] });
  process.on("exit", () => server.kill());
  const [url] = await once(createInterface(server.stdout), "line");
  return { size, server, url, address: `${new URL(url).origin}/#/runs/${JSON.parse(stdout).run}` };
}

const served = [await serveChange(FEW), await serveChange(MANY)];
const browser = await chromium.launch({
  executablePath,
  args: [
    "--disable-gpu",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
});
const page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
for (const { url } of served) {
  await page.goto(url);
  await page.getByRole("navigation").waitFor();
}
await page.goto("about:blank");

const contenders = {};
for (const { size, address } of served) {
  contenders[`open ${size}`] = async () => {
    await page.goto(address, { waitUntil: "commit" });
    await page.evaluate(FIRST_LINE_DRAWN);
  };
  // It has a turn of its own, so that what the page does later is in neither figure.
  contenders[`check ${size}`] = async () => {
    await page.locator(".summary .counts").waitFor();
    const listed = await page.locator(".file-list button").count();
    if (listed !== size) throw new Error(`The page lists ${listed} of ${size} files.`);
    await page.goto("about:blank");
  };
}
const ms = await race(contenders, 9);
await browser.close();
for (const { server } of served) server.kill();

const [few, many] = [FEW, MANY].map((size) => ms[`open ${size}`]);
const ratio = many / few;
printTable([
  { measure: "The first file of a change of 10", figure: `${few.toFixed(0)} ms` },
  {
    measure: "The first file of a change of 1,000",
    figure: `${many.toFixed(0)} ms, ${ratio.toFixed(2)} times as long`,
    target: "2 times",
    met: ratio <= 2,
  },
]);
