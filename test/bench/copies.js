// What a copy and the sandbox add to a job. The worker is a shell script that answers at once.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { binary, median, printTable, race, run, scratchRepository } from "../support/bench.js";

const ROUNDS = 5;
const PACKAGES = 500;
const FILES_EACH = 30;
const FILE_BYTES = 20_000;

const fact = { file: "keep.txt", startLine: 1, endLine: 1, exactText: "keep" };
const WORKER = `echo $$ > work.txt; echo '<HK_RESULT>${JSON.stringify({ currentWork: "Done.", facts: [fact] })}</HK_RESULT>'`;

async function createProject(files, config = {}) {
  const settings = {
    executor: "instant",
    executors: { instant: { command: ["sh", "-c", WORKER] } },
    ...config,
  };
  const { cwd, home, env } = await scratchRepository(
    { ".gitignore": "node_modules\n", "keep.txt": "keep\n", "work.txt": "", ...files },
    settings,
  );
  const agent = (...args) =>
    JSON.parse(run(process.execPath, [binary("harness-agent"), ...args, "--json"], { cwd, env }).stdout);
  return {
    cwd,
    home,
    state: env.HARNESS_HOME,
    agent,
    job: () => agent("dispatch", "Work.", "--write", "work.txt"),
  };
}

const ms = (time) => `${time.toFixed(0)} ms`;
const ratio = (measure, time, reference, most) => ({
  measure,
  figure: `${(time / reference).toFixed(2)}x (${ms(time)} / ${ms(reference)})`,
  target: `${most}x`,
  met: time / reference <= most,
});
const kilobytes = (folder) => Number.parseInt(run("du", ["-sk", folder]).stdout);

/** Each figure is the time of a job with the packages, less that of the same job with none. */
async function packages() {
  const content = "x".repeat(FILE_BYTES);
  const paths = Array.from(
    { length: PACKAGES * FILES_EACH },
    (_, at) => `node_modules/p${at % PACKAGES}/d${at % 3}/f${at}.js`,
  );
  const [full, bare] = [
    await createProject(Object.fromEntries(paths.map((path) => [path, content]))),
    await createProject({}),
  ];
  // A file that has only just changed is copied again by the next job.
  await sleep(2100);

  const target = join(full.home, "cp");
  const samples = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const folder of [full.state, bare.state, target]) rmSync(folder, { recursive: true, force: true });
    const contenders = Object.entries({
      full: full.job,
      bare: bare.job,
      cp: () => run("cp", ["-a", full.cwd, target]),
    });
    const times = {};
    for (const [name, contender] of contenders) {
      // Otherwise each would pay for writing out what the one before it left in memory.
      run("sync", []);
      Object.assign(times, await race({ [name]: contender }, 1));
    }
    samples.push(times);
  }
  const first = (name) => median(samples.map((sample) => sample[name]));
  run("sync", []);
  const later = await race(
    { full: full.job, bare: bare.job, find: () => run("find", [full.cwd, "-newer", full.home]) },
    11,
  );
  return [
    ratio(
      "15,000 files of packages add to the first job, over cp -a",
      first("full") - first("bare"),
      first("cp"),
      1.5,
    ),
    ratio(
      "They add to a later job, over a find that reads their times",
      later.full - later.bare,
      later.find,
      3,
    ),
  ];
}

/** It compares the times that the journal gives for the check. */
async function confinement() {
  const suite = {
    "slow.test.js": 'require("node:test")("waits", () => new Promise((done) => setTimeout(done, 850)));',
  };
  const projects = {
    confined: await createProject(suite),
    free: await createProject(suite, { sandbox: false }),
  };
  const times = { confined: [], free: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, { agent }] of Object.entries(projects)) {
      const { journal } = agent("dispatch", "Work.", "--write", "work.txt", "--check", "node --test");
      const events = readFileSync(journal, "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
      const of = (wanted) => events.find(({ type }) => type === wanted);
      if (of("job.started").confined !== (name === "confined")) {
        throw new Error("This benchmark needs a sandbox that works.");
      }
      times[name].push(Date.parse(of("check.finished").ts) - Date.parse(of("check.started").ts));
    }
  }
  return ratio(
    "A one-second suite in the sandbox, over outside it",
    median(times.confined),
    median(times.free),
    1.1,
  );
}

async function growth() {
  const project = await createProject({ "node_modules/p/index.js": "x".repeat(1e6) });
  const sizeAfter = (runs) => {
    for (let count = 0; count < runs; count++) project.job();
    return { copies: kilobytes(join(project.state, "copies")), all: kilobytes(project.state) };
  };
  const [first, last] = [sizeAfter(50), sizeAfter(50)];
  return [
    {
      measure: "Copies after 100 runs, and after 50",
      figure: `${last.copies} KB, ${first.copies} KB`,
      target: "no growth",
      met: last.copies <= first.copies,
    },
    {
      measure: "The rest of the state, for each run",
      figure: `${((last.all - last.copies) / 100).toFixed(0)} KB`,
    },
  ];
}

printTable([await confinement(), ...(await growth()), ...(await packages())]);
