// The PI extension. It only joins PI to the runtime: the gate, the interpreter and the journal are the usual ones.
import { messageOf } from "../../agent/failure.ts";
import { nestingDepth, newMark } from "../../process/environment.ts";
import { EXIT_CODES } from "../../runtime/config/exit-codes.ts";
import { readStatus } from "../../runtime/records/status.ts";
import { UsageError } from "../../text/usage-error.ts";
import { answerChecker } from "./answers.ts";
import { type CommandContext, type Pi, textOf } from "./api.ts";
import { firstWord, resume, runNamed, runWorkflow, USAGE } from "./command.ts";
import { piExecutor, type Seat } from "./executor.ts";
import { piPerson } from "./person.ts";
import { markShell } from "./shell.ts";
import { showProgress, showStatus, tell } from "./view.ts";

const BUSY = "A run is going on. Wait for it, or use /harness stop.";

export default function harnessKit(pi: Pi): void {
  const answers = answerChecker(pi);
  let seat: Seat | undefined;
  /** What PI must not exit in the middle of. */
  let pending: Promise<unknown> = Promise.resolve();
  /** A brief that PI has been sent and has not begun, as while it first compacts the conversation. */
  let unread: string | undefined;

  function send(brief: string): void {
    unread = brief;
    pi.sendUserMessage(brief, { deliverAs: "followUp" });
  }

  async function perform(work: typeof resume, words: string, context: CommandContext): Promise<void> {
    const { onEvent, close } = showProgress(context);
    let run = "";
    try {
      seat = { stop: new AbortController(), send };
      const executor = piExecutor(pi, context, seat);
      const result = await work(words, context, {
        signal: seat.stop.signal,
        executors: { pi: executor, agent: executor },
        defaultExecutor: "pi",
        // A PI that an agent started has no person at its dialogs.
        person: context.hasUI && nestingDepth() === 0 ? piPerson(context, () => run) : undefined,
        onEvent(event, ledger) {
          run = ledger.start.run;
          onEvent(event, ledger);
        },
      });
      showStatus(context, result);
      if (!context.hasUI) process.exitCode = EXIT_CODES[result.status];
    } finally {
      seat = undefined;
      close();
    }
  }

  async function obey(line: string, context: CommandContext): Promise<void> {
    const [verb, words] = firstWord(line);
    if (verb === "status") return showStatus(context, readStatus(runNamed(words, context)));
    if (verb === "stop") return seat ? seat.stop.abort() : tell(context, "No run is going on.");
    if (verb !== "run" && verb !== "resume") throw new UsageError(`Usage: /harness ${USAGE}`);
    if (seat) throw new UsageError(BUSY);
    if (!context.isIdle()) throw new UsageError("PI is at work. Wait for it, or press Escape.");
    return perform(verb === "run" ? runWorkflow : resume, words, context);
  }

  pi.registerCommand("harness", {
    description: USAGE,
    async handler(line, context) {
      const done = obey(line, context).catch((error: unknown) => {
        tell(context, messageOf(error), "error");
        if (!context.hasUI) process.exitCode = error instanceof UsageError ? 2 : 1;
      });
      pending = Promise.all([pending, done]);
      // PI takes no other command until this returns, and under `--print` it exits when this does.
      if (!context.hasUI) await done;
    },
  });

  pi.on("input", ({ text, source }, context) => {
    if (source === "extension") return undefined;
    answers.reset();
    if (!seat || seat.turn) return undefined;
    // Between turns the harness is judging the files, so PI must not be set to work on them.
    tell(context, BUSY, "warning");
    context.ui.setEditorText(text);
    return { action: "handled" };
  });
  pi.on("tool_call", (call) => {
    if (!seat) return markShell(call, newMark("pi"));
    const reason = seat.turn ? seat.turn.calling(call) : BUSY;
    return reason === undefined ? undefined : { block: true, reason };
  });
  pi.on("tool_result", ({ toolCallId, isError }) => seat?.turn?.returned(toolCallId, !isError));
  pi.on("message_end", ({ message }, context) => {
    seat?.turn?.said(message);
    if (message.role !== "user" || textOf(message) !== unread) return;
    unread = undefined;
    // Its job was stopped meanwhile, so PI would do the work with no scope and no gate.
    if (!seat?.turn) context.abort();
  });
  for (const name of ["agent_start", "message_update", "session_before_compact"] as const) {
    pi.on(name, () => seat?.turn?.alive());
  }
  pi.on("agent_end", async ({ messages }, context) => {
    if (seat) return seat.turn?.ended(messages);
    const checking = answers.check(messages, context);
    pending = Promise.allSettled([pending, checking]);
    await checking;
  });
  pi.on("session_shutdown", async () => {
    seat?.stop.abort();
    await pending;
  });
}
