// How a backlog scales. The worker is a shell script that waits and adds a file, and the suite is one `node --test` test.
// BENCH_TASKS and BENCH_WAIT (in seconds) change the size, for a quick look.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { binary, printTable, run, scratchFolder, scratchRepository } from "../support/bench.js";

const TASKS = Number(process.env.BENCH_TASKS ?? 40);
const WAIT = Number(process.env.BENCH_WAIT ?? 10);
const PARALLEL = 4;

const fact = { file: "keep.txt", startLine: 1, endLine: 1, exactText: "keep" };
const ANSWER = `<HK_RESULT>${JSON.stringify({ currentWork: "Done.", facts: [fact] })}</HK_RESULT>`;
const FILES = {
  "keep.txt": "keep\n",
  "keep.test.js": 'require("node:test")("passes", () => {});\n',
};

/** Reports the most memory that the process has had, in kilobytes. */
const PEAK = join(
  scratchFolder({
    "peak.cjs": 'process.on("exit", () => console.error(`\\npeak ${process.resourceUsage().maxRSS}`));',
  }),
  "peak.cjs",
);

const bytesBelow = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((path) => statSync(join(folder, path)))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);

async function backlog(tasks, wait) {
  const worker = `sleep ${wait}; n=$(echo $HK_PHASE | tr -cd 0-9); mkdir -p src; echo $n > src/$n.js; echo '${ANSWER}'`;
  const config = { executor: "waiting", executors: { waiting: { command: ["sh", "-c", worker] } } };
  const { cwd, env } = await scratchRepository(FILES, config);
  const input = JSON.stringify(Array.from({ length: tasks }, (_, at) => `Add the file ${at + 1}`));
  const args = ["backlog", "-", "--test", "node --test", "--parallel", String(PARALLEL), "--json"];

  const start = performance.now();
  const { stdout, stderr } = run(process.execPath, ["--require", PEAK, binary("harness-agent"), ...args], {
    cwd,
    env,
    input,
  });
  const ms = performance.now() - start;

  const { journal } = JSON.parse(stdout);
  const events = readFileSync(journal, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const of = (wanted) => events.filter(({ type }) => type === wanted);
  const timeOf = (type) => of(type).reduce((sum, { ts }) => sum + Date.parse(ts), 0);
  const proved = of("proof.finished").map(({ to }) => to);
  return {
    ms,
    workersMs: timeOf("attempt.answered") - timeOf("attempt.started"),
    bytes: bytesBelow(dirname(journal)),
    peakKb: Number(/peak (\d+)\s*$/.exec(stderr)[1]),
    copies: new Set(of("attempt.started").map((event) => event.cwd)).size,
    provedTwice: proved.length - new Set(proved).size,
    baselines: of("tests.started").filter((event) => event.run === "before").length,
  };
}

const ratio = (measure, figure, reference, most, unit) => ({
  measure,
  figure: `${(figure / reference).toFixed(2)}x (${unit(figure)} / ${unit(reference)})`,
  target: `${most}x`,
  met: figure / reference <= most,
});
const atMost = (measure, figure, most) => ({ measure, figure, target: most, met: figure <= most });
const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
const megabytes = (kb) => `${(kb / 1024).toFixed(1)} MB`;

const waiting = await backlog(TASKS, WAIT);
// With workers that do not wait, all the time is the harness's and the suite's.
const [few, many] = [await backlog(TASKS, 0), await backlog(TASKS * 10, 0)];
const larger = `${TASKS * 10} tasks over ${TASKS}`;

printTable([
  ratio(
    `${TASKS} tasks of ${WAIT} s, over the workers' own time divided by ${PARALLEL}`,
    waiting.ms,
    waiting.workersMs / PARALLEL,
    1.3,
    seconds,
  ),
  ratio(`${larger}: time`, many.ms, few.ms, 11, seconds),
  ratio(`${larger}: the journal`, many.bytes / 1024, few.bytes / 1024, 11, megabytes),
  ratio(`${larger}: peak memory`, many.peakKb, few.peakKb, 1.5, megabytes),
  atMost(`Copies that workers used, for ${TASKS * 10} tasks`, many.copies, PARALLEL),
  atMost("Trees that were proved twice", many.provedTwice, 0),
  atMost("Runs of the tests on a tree to begin from", many.baselines, 1),
]);
