// How long the inbox takes to show in Chromium, with 1,000 runs and with 10. The runs are copies of three real ones,
// made by a scripted worker: of each ten, one waits for approval, one failed, and the rest were accepted.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { binary, printTable, race, run, scratchFolder, scratchRepository } from "../support/bench.js";
import { findProgram, howToGet, PEERS_FOLDER } from "../support/optional-programs.js";

const executablePath = findProgram("chromium");
if (!executablePath) throw new Error(`This benchmark needs chromium: ${howToGet("chromium")}`);

const facts = [{ file: "a.txt", startLine: 1, endLine: 1, exactText: "one" }];
const answer = `<HK_RESULT>${JSON.stringify({ currentWork: "Done.", facts })}</HK_RESULT>`;
const { cwd, env } = await scratchRepository(
  { "a.txt": "one\n" },
  {
    executor: "scripted",
    executors: { scripted: { command: ["sh", "-c", `cat >/dev/null; echo '${answer}'`] } },
  },
);

function journalOf(lastPhase, expect) {
  const workflow = { workflow: "survey", phases: [{ name: "look", prompt: "Look." }, lastPhase] };
  const file = join(scratchFolder({ "survey.yaml": JSON.stringify(workflow) }), "survey.yaml");
  const { stdout } = run(process.execPath, [binary("harness-agent"), "run", file, "--json"], {
    cwd,
    env,
    expect,
  });
  return readFileSync(JSON.parse(stdout).journal, "utf8");
}
const waiting = journalOf({ name: "test", command: "true", humanConfirm: true }, 3);
const failed = journalOf({ name: "test", command: "false" }, 1);
const accepted = journalOf({ name: "test", command: "true" }, 0);

function stateFolder(runs) {
  const home = scratchFolder();
  for (let id = 0; id < runs; id++) {
    mkdirSync(join(home, "runs", String(id)), { recursive: true });
    writeFileSync(join(home, "runs", String(id), "journal.jsonl"), [waiting, failed][id % 10] ?? accepted);
  }
  return home;
}

const started = [];
process.on("exit", () => started.forEach((server) => server.kill()));

async function serve(home) {
  const server = spawn(process.execPath, [binary("harness-agent"), "web"], {
    cwd,
    env: { ...env, HARNESS_HOME: home },
    stdio: ["ignore", "pipe", "ignore"],
  });
  started.push(server);
  const [url] = await once(createInterface(server.stdout), "line");
  return { url, stop: () => server.kill() && once(server, "exit") };
}

const { chromium } = createRequire(import.meta.url)(join(PEERS_FOLDER, "playwright-core"));
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
const page = await browser.newPage();

/** Until the rows are there. */
async function show(url, runs) {
  await page.goto("about:blank");
  await page.goto(url, { waitUntil: "commit" });
  // A locator looks less and less often, which would round the time up.
  const counted = await page.evaluate(`(async () => {
    while (!document.querySelector(".inbox li")) await new Promise(requestAnimationFrame);
    return document.querySelector(".tabs .dim").textContent;
  })()`);
  if (Number(counted) !== runs) throw new Error(`The inbox counts ${counted} runs, and there are ${runs}.`);
}

const homes = { few: [stateFolder(10), 10], many: [stateFolder(1000), 1000] };
const contenders = {};
const servers = [];
for (const [name, [home, runs]] of Object.entries(homes)) {
  const server = await serve(home);
  servers.push(server);
  contenders[name] = () => show(server.url, runs);
  contenders[`${name}FromStart`] = async () => {
    const fresh = await serve(home);
    await show(fresh.url, runs);
    await fresh.stop();
  };
}
const ms = await race(contenders);
await browser.close();
for (const server of servers) await server.stop();

const ratio = ms.many / ms.few;
printTable([
  { measure: "The inbox shows, with 10 runs", figure: `${ms.few.toFixed(0)} ms` },
  { measure: "  with 1,000 runs", figure: `${ms.many.toFixed(0)} ms` },
  { measure: "  against 10", figure: `${ratio.toFixed(2)}x`, target: "at most 2x", met: ratio <= 2 },
  { measure: "With the server's start and stop, with 10 runs", figure: `${ms.fewFromStart.toFixed(0)} ms` },
  { measure: "  with 1,000 runs", figure: `${ms.manyFromStart.toFixed(0)} ms` },
]);
