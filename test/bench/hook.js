// What the hooks add to a turn of claude or codex. Their events are piped in, so no agent and no model is involved.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { binary, printTable, race, run, scratchRepository } from "../support/bench.js";

const ROUNDS = 7;
const MANY_FILES = 20_000;
const EARLIER_TURNS = 100;

const SMALL = {
  "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
  "sum.js": "export const sum = (a, b) => a + b;\n",
  "sum.test.js":
    'import test from "node:test";\nimport { sum } from "./sum.js";\ntest("sums", () => sum(1, 2));\n',
};

async function createProject(files) {
  const { cwd, env, git } = await scratchRepository(files);
  const node = (args, input) => run(process.execPath, args, { cwd, env, input }).stdout;
  let turns = 0;

  /** Gives what the hooks printed. */
  function turn(work = () => {}) {
    const common = { session_id: "bench", cwd, prompt_id: `${++turns}` };
    const send = (event) => node([binary("harness-agent"), "hook"], JSON.stringify({ ...common, ...event }));
    const atPrompt = send({ hook_event_name: "UserPromptSubmit", prompt: "Work." });
    work();
    return atPrompt + send({ hook_event_name: "Stop", last_assistant_message: "Done." });
  }
  let edits = 0;
  const edit = () => writeFileSync(join(cwd, "sum.js"), `${SMALL["sum.js"]}// ${++edits}\n`);
  return {
    git,
    node,
    idleTurn: () => {
      const said = turn();
      if (said !== "") throw new Error(`The hook said: ${said}`);
    },
    changedTurn: () => {
      const said = turn(edit);
      if (!said.includes("holds")) throw new Error(`The hook said: ${said}`);
    },
    proof: () => {
      edit();
      node([binary("harness-verify"), "--change"]);
    },
  };
}

const ms = (time) => `${time.toFixed(0)} ms`;
const ratio = (measure, time, reference, most) => ({
  measure,
  figure: `${(time / reference).toFixed(2)}x (${ms(time)} / ${ms(reference)})`,
  ...(most && { target: `${most}x`, met: time / reference <= most }),
});

const many = Array.from({ length: MANY_FILES }, (_, at) => [`src/d${at % 200}/f${at}.js`, `// ${at}\n`]);
const [small, large] = [
  await createProject(SMALL),
  await createProject({ ...SMALL, ...Object.fromEntries(many) }),
];
const first = await race({ small: small.idleTurn, large: large.idleTurn }, 1);
const bare = () => small.node(["-e", "0"]);
const idle = await race(
  { bare, small: small.idleTurn, large: large.idleTurn, status: () => large.git("status") },
  ROUNDS,
);

for (let turns = ROUNDS + 1; turns < EARLIER_TURNS; turns++) small.idleTurn();
const late = await race({ bare, small: small.idleTurn }, ROUNDS);

const [hooked, byHand] = [await createProject(SMALL), await createProject(SMALL)];
const changed = await race({ turn: hooked.changedTurn, proof: byHand.proof }, 5);

printTable([
  ratio("Both hooks on a turn that changed nothing, over node -e 0", idle.small, idle.bare, 8),
  ratio(`The same after ${EARLIER_TURNS} turns`, late.small, late.bare, 8),
  ratio("What 20,000 files add to that, over git status", idle.large - idle.small, idle.status, 4),
  {
    measure: "A project's first turn: small, and with 20,000 files",
    figure: `${ms(first.small)}, ${ms(first.large)}`,
  },
  ratio("A changed turn, over harness-verify --change", changed.turn, changed.proof),
]);
