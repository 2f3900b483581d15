// PI's own agent as an executor: a job's turn is a turn of the conversation that the person is looking at.
import { realpathSync } from "node:fs";
import pLimit from "p-limit";
import { noAnswer } from "../../executors/failure.ts";
import type { Executor, Reply, Turn } from "../../job/executor.ts";
import { stopTree } from "../../process/tree.ts";
import type { CommandContext, Pi } from "./api.ts";
import { SEARCH_TOOLS } from "./guard.ts";
import { PiTurn } from "./turn.ts";

/** A run that is going on inside PI. */
export interface Seat {
  stop: AbortController;
  /** Makes a brief the conversation's next message. */
  send: (brief: string) => void;
  /** Where PI's events go while it works on a job. */
  turn?: PiTurn | undefined;
}

export function piExecutor(pi: Pi, context: CommandContext, seat: Seat): Executor {
  const oneAtATime = pLimit(1);
  /** The job that PI worked on last. Any other must be told its whole brief again. */
  let lastKey: string | undefined;

  function promptFor({ key, cwd, system, prompt, followUp }: Turn): string {
    if (followUp && key === lastKey) return followUp.prompt;
    const elsewhere =
      cwd !== realpathSync(context.cwd) && `This job's files are in ${cwd}. Use relative paths.`;
    return [system, prompt, elsewhere].filter(Boolean).join("\n\n");
  }

  async function run(turn: Turn): Promise<Reply> {
    await context.waitForIdle();
    if (turn.signal.aborted) return noAnswer("worker", "pi was stopped before it began.");
    if (turn.mcp.length > 0) {
      return noAnswer(
        "worker",
        `pi cannot use the MCP server ${turn.mcp.join(", ")}. Give this job another executor.`,
      );
    }

    const model = `${context.model?.provider}/${context.model?.id}`;
    const conversation = { id: context.sessionManager.getSessionId() };
    turn.emit({ type: "worker.started", conversation, model });
    if (turn.model !== undefined && turn.model !== model) {
      turn.emit({
        type: "worker.notice",
        text: `pi keeps to its own model, ${model}, in place of ${turn.model}.`,
      });
    }

    const tools = pi.getActiveTools();
    const working = new PiTurn(turn, () => seat.stop.abort());
    seat.turn = working;
    try {
      pi.setActiveTools([...new Set([...tools, ...SEARCH_TOOLS])]);
      seat.send(promptFor(turn));
      lastKey = turn.key;
      return { ...(await working.reply), conversation };
    } finally {
      context.abort();
      await context.waitForIdle();
      seat.turn = undefined;
      pi.setActiveTools(tools);
      await stopTree({ mark: working.mark });
    }
  }

  return {
    inPlace: true,
    unavailable() {
      const { model, modelRegistry } = context;
      const ready = model !== undefined && modelRegistry.hasConfiguredAuth(model);
      return Promise.resolve(
        ready ? undefined : noAnswer("auth", "pi has no model to use. Try /login or /model."),
      );
    },
    // The tools of other extensions are beyond the guard.
    canWrite: () => true,
    describe: () => ["pi"],
    run: (turn) => oneAtATime(run, turn),
  };
}
