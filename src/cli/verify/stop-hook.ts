// `harness-verify --stop-hook`: claude and codex run it when the model means to end its turn.
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { stateFolder, workspaceRoot } from "../../paths/project.ts";
import { nestingDepth } from "../../process/environment.ts";
import { decodeText, printable } from "../../text/text.ts";
import { reasonOf, UsageError } from "../../text/usage-error.ts";
import { isRecord } from "../../verify/claims.ts";
import { repositoryOf } from "../../verify/files/discovery.ts";
import { MOST_OBJECTIONS, objectionTo } from "../../verify/objection.ts";
import { readStream } from "./inputs.ts";
import type { Options } from "./options.ts";

interface Stop {
  answer: string;
  /** Whether a hook has held this turn back already. */
  again: boolean;
  cwd: string | undefined;
  /** Tells this agent from any other that is running. */
  agent: string;
}

async function readStop(): Promise<Stop> {
  let event: unknown;
  try {
    event = JSON.parse(decodeText(await readStream(process.stdin)));
  } catch (error) {
    throw new UsageError(`--stop-hook cannot read the event on standard input: ${reasonOf(error)}`);
  }
  if (!isRecord(event) || !("last_assistant_message" in event || "stop_hook_active" in event)) {
    throw new UsageError("--stop-hook expects the Stop event of claude or codex on standard input.");
  }
  const { last_assistant_message: answer, stop_hook_active: again, cwd, session_id, agent_id } = event;
  return {
    answer: typeof answer === "string" ? answer : "",
    again: again === true,
    cwd: typeof cwd === "string" ? cwd : undefined,
    agent: JSON.stringify([session_id ?? cwd, agent_id]),
  };
}

/** claude's `cwd` follows its shell into subfolders, while its model goes on citing from where it started. */
function rootOf(cwd: string): string {
  const named = process.env.CLAUDE_PROJECT_DIR;
  const project = named && existsSync(named) ? realpathSync(named) : cwd;
  return cwd.startsWith(project + sep) && repositoryOf(cwd) === repositoryOf(project) ? project : cwd;
}

/** Each call is a new process, so the objections of one turn are counted in a file, a byte for each. */
function tallyOf({ agent }: Stop): { count(): number; add(): void; clear(): void } {
  const path = join(stateFolder(), "stop-hook", createHash("sha256").update(agent).digest("hex"));
  return {
    count: () => (existsSync(path) ? statSync(path).size : 0),
    add() {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      appendFileSync(path, ".");
    },
    clear: () => (existsSync(path) ? rmSync(path) : undefined),
  };
}

function giveUp(why: string): void {
  const systemMessage = printable(`harness-verify: this answer is NOT VERIFIED. ${why}`);
  console.error(systemMessage);
  console.log(JSON.stringify({ systemMessage }));
}

export async function stopHook({ workspace, before, requireBlock = false }: Options): Promise<void> {
  const stop = await readStop();
  // A worker of harness-agent answers to the gate, which knows the job's terms and the files at its start.
  if (nestingDepth() > 0) return;

  const tally = tallyOf(stop);
  if (!stop.again) tally.clear();
  const objections = tally.count();
  const root = workspace === undefined ? rootOf(workspaceRoot(stop.cwd)) : workspaceRoot(workspace);
  // Dropping a block that failed is no cure.
  const objection = await objectionTo(stop.answer, {
    root,
    before,
    required: requireBlock || objections > 0,
  });
  if (!objection) return tally.clear();
  if (objections >= MOST_OBJECTIONS) {
    return giveUp(`${objection.summary} It gave up after sending the answer back ${objections} times.`);
  }

  try {
    tally.add();
  } catch (error) {
    // Uncounted, the objections would never end.
    if (stop.again) {
      return giveUp(
        `${objection.summary} It gave up, as it cannot write in ${stateFolder()}: ${reasonOf(error)}.`,
      );
    }
  }
  console.log(JSON.stringify({ decision: "block", reason: objection.feedback }));
}
