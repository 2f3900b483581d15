// What a proof costs beyond the test runs that it needs, and how it grows with the number of results.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { binary, printTable, race, run, scratchFolder, scratchRepository } from "../support/bench.js";

const FILES = 10;
const HEAD =
  'import { equal } from "node:assert";\nimport test from "node:test";\nimport { value } from "../code.mjs";\n';
const SLOW = 'test("waits", () => new Promise((done) => setTimeout(done, 500)));\n';
const COMMAND = "node --test --test-concurrency=1";

const times = (ratio, ms) => `${ratio.toFixed(2)}x (${(ms / 1000).toFixed(1)} s)`;

async function overBareRuns() {
  const suite = Array.from({ length: FILES }, (_, at) => [`test/${at}.test.mjs`, HEAD + SLOW]);
  const { cwd, env } = await scratchRepository({
    "code.mjs": "export const value = 1;\n",
    ...Object.fromEntries(suite),
  });
  const bare = (files = "", expect = 0) => run("sh", ["-c", `${COMMAND} ${files}`], { cwd, env, expect });
  let edits = 0;
  function prove(runs, more = {}) {
    writeFileSync(join(cwd, "code.mjs"), `export const value = 2; // ${edits++}\n`);
    const { stderr } = run("node", [binary("harness-verify"), "--change", "--test", COMMAND], {
      cwd,
      env: { ...env, ...more },
    });
    const made = stderr.match(/ … .*\d(s|ms)\)$/gm).length;
    if (made !== runs) throw new Error(`Expected ${runs} runs:\n${stderr}`);
  }

  prove(2);
  const codeOnly = await race(
    { bare, remembered: () => prove(1), first: () => prove(2, { HARNESS_HOME: scratchFolder() }) },
    3,
  );
  writeFileSync(join(cwd, "test/0.test.mjs"), `${HEAD}${SLOW}test("is two", () => equal(value, 2));\n`);
  const both = await race({ oneFile: () => bare("test/0.test.mjs"), proof: () => prove(4) }, 3);

  const row = (measure, ms, needed) => ({
    measure,
    figure: times(ms / needed, ms),
    target: "1.2x",
    met: ms <= 1.2 * needed,
  });
  return [
    row("Only code changed, base remembered, over one run", codeOnly.remembered, codeOnly.bare),
    row("The same with no state at all, over two runs", codeOnly.first, 2 * codeOnly.bare),
    row(
      "Code and one test file changed, over one run and three of that file",
      both.proof,
      codeOnly.bare + 3 * both.oneFile,
    ),
  ];
}

/** The command only copies a report, so nearly all of the time is the proof's. Each of the four runs reads it. */
async function withResults(count) {
  const cases = Array.from(
    { length: count },
    (_, at) => `<testcase classname="suite ${at % 500}" name="handles case number ${at} of many"/>\n`,
  );
  const reports = scratchFolder({ "all.xml": `<testsuite>\n${cases.join("")}</testsuite>\n` });
  const { cwd, env } = await scratchRepository({ "code.txt": "1\n", "test/data.txt": "1\n" });
  for (const file of ["code.txt", "test/data.txt"]) writeFileSync(join(cwd, file), "2\n");
  const peakFile = join(reports, "peak");
  const probe = join(reports, "peak.cjs");
  writeFileSync(
    probe,
    `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(peakFile)}, String(process.resourceUsage().maxRSS)));`,
  );
  const args = [
    "--require",
    probe,
    binary("harness-verify"),
    "--change",
    "--test",
    `cp ${reports}/all.xml out.xml`,
    "--report",
    "out.xml",
  ];
  const { proof } = await race(
    { proof: () => run("node", args, { cwd, env: { ...env, HARNESS_HOME: scratchFolder() } }) },
    3,
  );
  return { ms: proof, megabytes: Number(readFileSync(peakFile, "utf8")) / 1024 };
}

const rows = await overBareRuns();
const [few, many] = [await withResults(10_000), await withResults(100_000)];
printTable([
  ...rows,
  {
    measure: "100,000 results over 10,000, in each of four runs",
    figure: times(many.ms / few.ms, many.ms),
    target: "10x",
    met: many.ms <= 10 * few.ms,
  },
  {
    measure: "Its peak memory",
    figure: `${Math.round(many.megabytes)} MB`,
    target: "300 MB",
    met: many.megabytes < 300,
  },
]);
