// Whether ten times the input costs ten times as much: false facts in one answer, and items of a `forEach`.
// The workers are shell scripts that answer at once.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { binary, printTable, race, run, scratchRepository } from "../support/bench.js";

const ROUNDS = 3;
const MOST = 12;

// Each scratch folder listens for the exit.
process.setMaxListeners(0);

const pathsOf = (count) => Array.from({ length: count }, (_, at) => `d/f${at}.txt`);
const quoting = (file, exactText) => ({ file, startLine: 1, endLine: 1, exactText });
const answerOf = (facts) => `<HK_RESULT>${JSON.stringify({ currentWork: "Done.", facts })}</HK_RESULT>`;

/** A clean repository whose files each hold their own path, and whose default executor runs `script`. */
async function createProject(paths, script) {
  const { cwd, home, env } = await scratchRepository(
    Object.fromEntries(paths.map((path) => [path, `${path}\n`])),
    { executors: { scripted: { command: ["sh", "-c", script] } } },
  );
  const agent = (args, expect = 0) =>
    run(process.execPath, [binary("harness-agent"), ...args], { cwd, env, expect });
  return { home, agent };
}

/** One job, whose every attempt is rejected for the same false facts. */
async function falseFacts(count) {
  const paths = pathsOf(50);
  const facts = Array.from({ length: count }, (_, at) => quoting(paths[at % paths.length], `false ${at}`));
  const { home, agent } = await createProject(paths, 'cat "$HOME/answer"');
  writeFileSync(join(home, "answer"), answerOf(facts));
  return {
    dispatch() {
      const { stdout, stderr } = agent(["dispatch", "Work.", "--executor", "scripted"], 1);
      const isJudged = (stdout + stderr).includes(`not accepted: ${count.toLocaleString("en")} problems`);
      if (!isJudged) throw new Error(`The job failed for another reason: ${stderr}`);
    },
    logs: () => agent(["logs"]),
    report: () => agent(["report"]),
  };
}

/** A job for each file of one folder. It quotes its file, and appends to it if it `writes`. */
async function fanOut(count, { parallel, writes }) {
  const paths = pathsOf(count);
  const { home, agent } = await createProject(
    paths,
    [
      "file=$(grep -o 'd/f[0-9]*[.]txt' | head -n 1)",
      ...(writes ? ['echo $$ >> "$file"'] : []),
      `printf '${answerOf([quoting("%s", "%s")])}' "$file" "$file"`,
    ].join("\n"),
  );
  const write = (glob) => (writes ? [glob] : undefined);
  const job = {
    name: "work",
    executor: "scripted",
    prompt: "Work on {{ item }}",
    write: write("{{ item }}"),
  };
  const group = { name: "each", forEach: JSON.stringify(paths), parallel, write: write("d"), phases: [job] };
  const file = join(home, "flow.yaml");
  writeFileSync(file, JSON.stringify({ workflow: "bench", phases: [group] }));
  return { run: () => agent(["run", file]), report: () => agent(["report"]) };
}

/** `prepare` gives the commands for one size. The first makes the run that the others read. */
async function growth(label, size, prepare) {
  const [few, many] = [await prepare(size), await prepare(size * 10)];
  const rows = [];
  for (const verb of Object.keys(few)) {
    const time = await race({ few: few[verb], many: many[verb] }, verb === "run" ? 1 : ROUNDS);
    const figure = time.many / time.few;
    rows.push({
      measure: `${label}: ${verb}`,
      figure: `${figure.toFixed(1)}x (${time.many.toFixed(0)} ms / ${time.few.toFixed(0)} ms)`,
      target: `${MOST}x`,
      met: figure <= MOST,
    });
  }
  return rows;
}

const rows = await growth("20,000 false facts over 2,000", 2000, falseFacts);
for (const parallel of [undefined, 4]) {
  for (const writes of [false, true]) {
    const kind = `${writes ? "writing" : "read-only"}, ${parallel ? `${parallel} at once` : "in order"}`;
    rows.push(...(await growth(`500 items over 50, ${kind}`, 50, (n) => fanOut(n, { parallel, writes }))));
  }
}
printTable(rows);
