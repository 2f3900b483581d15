// What the Agent Client Protocol adds to a job. Both workers are shell scripts that answer at once, with a fact
// that the gate verifies: one as a plain program, and one as a scripted ACP agent.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { binary, printTable, race, run, scratchRepository } from "../support/bench.js";

const JOBS = 100;
const MOST = 2;

const fact = { file: "notes.txt", startLine: 1, endLine: 1, exactText: "A note." };
const ANSWER = `<HK_RESULT>${JSON.stringify({ currentWork: "Done.", facts: [fact] })}</HK_RESULT>`;
const WORK = "echo $$ >> work.txt";

const sends = (message) => `printf '%s\\n' '${JSON.stringify({ jsonrpc: "2.0", ...message })}'`;
const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text: ANSWER } };
// A shell reads its input a byte at a time, so `head` takes the long line of the prompt.
const AGENT = [
  "read -r line",
  sends({ id: 0, result: { protocolVersion: 1 } }),
  "read -r line",
  sends({ id: 1, result: { sessionId: "talk" } }),
  "head -n 1 > /dev/null",
  WORK,
  sends({ method: "session/update", params: { sessionId: "talk", update } }),
  sends({ id: 2, result: { stopReason: "end_turn" } }),
  "read -r line; exit 0",
].join("; ");

const executors = {
  program: { command: ["sh", "-c", `${WORK}; echo '${ANSWER}'`] },
  acp: { acp: ["sh", "-c", AGENT] },
};
const { cwd, home, env } = await scratchRepository({ "notes.txt": "A note.\n" }, { executors });

function runOf(executor, count) {
  const job = { executor, prompt: "Work.", write: ["work.txt"] };
  const phases = Array.from({ length: count }, (_, at) => ({ name: `job${at}`, ...job }));
  const file = join(home, `${executor}-${count}.yaml`);
  writeFileSync(file, JSON.stringify({ workflow: "bench", phases }));
  return () => run(process.execPath, [binary("harness-agent"), "run", file, "--json"], { cwd, env });
}

/** A run of 1 job is taken from a longer one, so that start-up cancels out. The worker's own time is left out too. */
async function timesOf(executor) {
  const [program, ...args] = Object.values(executors[executor])[0];
  const { short, long } = await race({ short: runOf(executor, 1), long: runOf(executor, 1 + JOBS) }, 3);
  const { own } = await race({ own: () => run(program, args, { cwd: home, env, input: "\n\n\n" }) }, 21);
  return { short, added: (long - short) / JOBS - own };
}

const [program, acp] = [await timesOf("program"), await timesOf("acp")];
const ms = (time) => `${time.toFixed(time < 100 ? 1 : 0)} ms`;
printTable([
  {
    measure: "Added to a writing job: an ACP agent over a plain program",
    figure: `${(acp.added / program.added).toFixed(1)}x (${ms(acp.added)} / ${ms(program.added)})`,
    target: `${MOST}x`,
    met: acp.added <= MOST * program.added,
  },
  {
    measure: "A run of one job: an ACP agent, and a plain program",
    figure: `${ms(acp.short)}, ${ms(program.short)}`,
  },
]);
