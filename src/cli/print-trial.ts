// What `init` says of the project's tests, and the command to type next.
import { lastLines } from "../journal/words/lines.ts";
import { describeTally, firstFew } from "../journal/words/proof-words.ts";
import { CONFIG_FILE } from "../proof/top-files.ts";
import { planTrial, type Trial, TRIAL_LIMIT_MS } from "../runtime/setup/try-tests.ts";
import { formatCommand, formatDuration } from "../text/format.ts";
import { oneLine } from "../text/text.ts";
import { indent } from "../tui/plain.ts";
import { say } from "./offers.ts";

const AGAIN = "harness-agent init";

/** Says how the tests fare in a copy. Gives what to do next, as a sentence and a command. */
export async function printTrial(root: string, flags: { try: boolean; stopHook?: boolean }): Promise<string> {
  const plan = await planTrial(root);
  if (!plan) {
    say(`No test command was found. Set inputs.test in ${CONFIG_FILE}.`);
    return `Next, once it is set:\n  ${AGAIN}`;
  }
  const command = formatCommand(plan.run);
  const dispatch = ["harness-agent", "dispatch", "what to change", "--write", "**", "--test", command];
  const ready = flags.stopHook
    ? "Next, check the set-up, and then use your agent as before:\n  harness-agent doctor"
    : `Next, hand over a job:\n  ${formatCommand(dispatch)}`;
  say(`Tests are run with: ${oneLine(command, 300)}`);
  if (!flags.try) return ready;

  say(
    `Trying them in a copy of the project${plan.unconfined ? ", with no sandbox" : ""}. Ctrl-C skips this.`,
  );
  const stopper = new AbortController();
  const skip = (): void => stopper.abort();
  process.once("SIGINT", skip);
  try {
    const trial = await plan.try(stopper.signal);
    say(indent(describeTrial(trial), "  "));
    return isUsable(trial) ? ready : `Next, once that is mended:\n  ${AGAIN}`;
  } catch (error) {
    if (!stopper.signal.aborted) throw error;
    say("\n  Skipped.");
    return ready;
  } finally {
    process.off("SIGINT", skip);
  }
}

/** A suite with a few failing tests can still prove a change. */
const isUsable = (trial: Trial): boolean =>
  trial.result === "slow" ||
  ("passed" in trial && trial.passed > 0 && !("hindrance" in trial && trial.hindrance));

function describeTrial(trial: Trial): string {
  switch (trial.result) {
    case "slow":
      return `They were still running at the time limit, which is ${formatDuration(TRIAL_LIMIT_MS)} here, and were stopped.`;
    case "unrunnable":
      return trial.message;
    case "pass":
      if (trial.passed === 0) return `No test ran. Name another command as inputs.test in ${CONFIG_FILE}.`;
      return trial.perTest
        ? `${describeTally(trial)}.`
        : `The command passes, but its runner is unknown, so it counts as one test. To prove test by test, have it write JUnit XML or TAP, and name that file as tests.report.`;
    case "fail": {
      const { failing, output, hindrance } = trial;
      const advice =
        hindrance ??
        `If they pass in your own folder, name what the copy lacks under fork or sandbox in ${CONFIG_FILE}.`;
      return failing.length > 0
        ? [
            `${describeTally(trial)}:`,
            ...firstFew(failing, 5).map((id) => `  ${oneLine(id, 200)}`),
            advice,
          ].join("\n")
        : `The command failed:\n${indent(lastLines(output, 10), "  ")}\n${advice}`;
    }
  }
}
