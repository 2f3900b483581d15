// What the engine adds to a job, and how that grows. The worker is a shell script, or a Node script that stands in
// for claude. Either changes one file and answers at once, with a fact that the gate verifies.
import { lstatSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { binary, median, printTable, race, run, scratchRepository } from "../support/bench.js";

const ROUNDS = 3;
const MEGABYTE = 1e6;

const fact = { file: "d0/f0.txt", startLine: 1, endLine: 1, exactText: "file 0, line 0" };
const BLOCK = `<HK_RESULT>${JSON.stringify({ currentWork: "Done.", facts: [fact] })}</HK_RESULT>`;
const ANSWER = `echo '${BLOCK}'`;
const WORKERS = {
  instant: `echo $$ >> d0/f1.txt; ${ANSWER}`,
  loud: `yes '${"x".repeat(99)}' | head -c ${200 * MEGABYTE}; ${ANSWER}`,
};

const STAND_IN = fileURLToPath(new URL("../support/programs/instant-claude.js", import.meta.url));
const CLAUDE = [process.execPath, STAND_IN, "d0/f1.txt", BLOCK];

/** A clean repository of `count` files, a hundred to a folder. */
async function createProject(count, config = {}) {
  const content = (at) => Array.from({ length: 100 }, (_, line) => `file ${at}, line ${line}\n`).join("");
  const files = Array.from({ length: count }, (_, at) => [
    `d${Math.floor(at / 100)}/f${at}.txt`,
    content(at),
  ]);
  const { cwd, home, env, git } = await scratchRepository(Object.fromEntries(files), config);

  const agent = (args, { node = [], ...options } = {}) =>
    run(process.execPath, [...node, binary("harness-agent"), ...args, "--json"], { cwd, env, ...options });
  function flow(phases) {
    const executors = Object.fromEntries(
      Object.entries(WORKERS).map(([name, script]) => [name, { command: ["sh", "-c", script] }]),
    );
    executors.claude = { command: CLAUDE };
    const file = join(home, `flow-${phases.length}.yaml`);
    writeFileSync(file, JSON.stringify({ workflow: "bench", executors, phases }));
    return file;
  }
  const bytes = files.reduce((sum, [, text]) => sum + text.length, 0);
  return { cwd, env, bytes, git, agent, flow };
}

const jobs = (count, executor = "instant") =>
  Array.from({ length: count }, (_, at) => ({ name: `job${at}`, executor, prompt: "Work.", write: ["d0"] }));

const timeOf = async (action) => (await race({ action }, 1)).action;
const ms = (time) => `${time.toFixed(time < 100 ? 1 : 0)} ms`;
const megabytes = (bytes) => `${(bytes / MEGABYTE).toFixed(1)} MB`;
const ratio = (measure, figure, most, detail) => ({
  measure,
  figure: `${figure.toFixed(1)}x (${detail})`,
  ...(most && { target: `${most}x`, met: figure <= most }),
});

/** The extra time of a run with `count` more jobs, less the worker's own, so that start-up cancels out. */
async function jobOverhead(project, label, count, most) {
  const [short, long] = [project.flow(jobs(2)), project.flow(jobs(2 + count))];
  const samples = [];
  for (let round = 0; round < ROUNDS; round++) {
    const time = await race(
      { short: () => project.agent(["run", short]), long: () => project.agent(["run", long]) },
      1,
    );
    const { status, worker } = await race(
      { status: () => project.git("status"), worker: () => run("sh", ["-c", WORKERS.instant], project) },
      11,
    );
    samples.push({ added: (time.long - time.short) / count - worker, status });
  }
  const [added, status] = ["added", "status"].map((name) => median(samples.map((sample) => sample[name])));
  return ratio(
    `Added to a writing job, over git status: ${label}`,
    added / status,
    most,
    `${ms(added)} / ${ms(status)}`,
  );
}

/** Whole runs, start-up included, against as many bare runs of the stand-in. Start-up weighs more in a short chain. */
async function chains(project) {
  const [program, ...args] = CLAUDE;
  const rows = [];
  for (const [count, most] of [[5], [20, 2.5], [100, 2.5]]) {
    const file = project.flow(jobs(count, "claude"));
    const { harness, alone } = await race(
      {
        harness: () => project.agent(["run", file]),
        alone: () => jobs(count).map(() => run(program, args, { ...project, input: "Work." })),
      },
      ROUNDS,
    );
    const measure = `A chain of ${count} jobs, over the time of the stand-in for claude`;
    rows.push(ratio(measure, harness / alone, most, `${ms(harness)} / ${ms(alone)}`));
  }
  return rows;
}

async function firstSnapshot(project) {
  const file = project.flow(jobs(1));
  const first = await timeOf(() => project.agent(["run", file]));
  const state = join(project.env.HARNESS_HOME, "snapshots");
  const bytes = readdirSync(state, { recursive: true })
    .map((path) => lstatSync(join(state, path)))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);
  // The first of these settles the index.
  const { later } = await race({ later: () => project.agent(["run", file]) }, ROUNDS);
  return [
    {
      measure: "Snapshots after the first job: 20,000 files",
      figure: `${megabytes(bytes)} (the files: ${megabytes(project.bytes)})`,
      target: "not a copy (a tenth)",
      met: bytes < project.bytes / 10,
    },
    { measure: "A run of one job: 20,000 files", figure: `${ms(later)} (the first: ${ms(first)})` },
  ];
}

/** Each run pauses at a closing question, so its resume replays every job and runs none. */
async function growth() {
  const times = [];
  for (const count of [100, 1000]) {
    const project = await createProject(3);
    const file = project.flow([...jobs(count), { name: "end", ask: "Done?" }]);
    const toRun = await timeOf(() => project.agent(["run", file], { expect: 3 }));
    const { toResume } = await race({ toResume: () => project.agent(["resume"], { expect: 3 }) }, ROUNDS);
    times.push({ run: toRun, resume: toResume });
  }
  const [few, many] = times;
  return ["run", "resume"].map((verb) =>
    ratio(
      `1,000 jobs over 100: to ${verb}`,
      many[verb] / few[verb],
      11,
      `${ms(many[verb])} / ${ms(few[verb])}`,
    ),
  );
}

function loudWorker(project) {
  const report = join(project.env.HOME, "peak");
  const probe = `import { writeFileSync } from "node:fs";
    process.on("exit", () => writeFileSync(${JSON.stringify(report)}, String(process.resourceUsage().maxRSS)));`;
  const node = ["--import", `data:text/javascript,${encodeURIComponent(probe)}`];
  project.agent(["run", project.flow(jobs(1, "loud"))], { node });
  const bytes = Number(readFileSync(report, "utf8")) * 1024;
  const measure = "Peak memory with 200 MB of worker output";
  return { measure, figure: megabytes(bytes), target: "250 MB", met: bytes < 250 * MEGABYTE };
}

// A child starts out with its parent's peak memory, and is slower to start from a large parent. So the small
// repository is measured before the large one is made.
const small = await createProject(3);
const rows = [
  loudWorker(small),
  await jobOverhead(small, "3 files", 100, 6),
  await jobOverhead(await createProject(3, { sandbox: false }), "3 files, no sandbox", 100, 6),
  ...(await chains(await createProject(3))),
  ...(await growth()),
];
const large = await createProject(20_000);
rows.push(...(await firstSnapshot(large)), await jobOverhead(large, "20,000 files", 20, 3));
printTable(rows);
