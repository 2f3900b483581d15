import { formatCommand, formatList } from "../../text/format.ts";
import { blockedQuestion } from "../folds/blocked.ts";
import type { Ledger } from "../folds/ledger.ts";
import type { RunSummary } from "../folds/summary.ts";
import { applyCommand } from "./apply-command.ts";

function whatIsLeft(run: string, paths: readonly string[]): string[] {
  if (paths.length === 0) return ["It left no change in your files."];
  return [
    `It left changes in your files: ${formatList(paths)}`,
    `See them: harness-agent diff ${run}`,
    `Take them back: harness-agent undo ${run}`,
  ];
}

/** The commands that a person may want once a run has stopped, a line each. */
export function nextSteps(summary: RunSummary, ledger: Ledger): string[] {
  const { run, status, reason, branch, tasks } = summary;
  // The table of tasks has a command for each that waits for a person.
  const isInTable =
    (reason === "approval" || reason === "question") &&
    tasks?.some((task) => task.status === "look" || task.status === "question");
  if (!ledger.start.onto) return isInTable ? [] : stepsOfRun(summary, ledger);

  const landed = tasks?.some((task) => task.status === "landed");
  const canGoOn =
    status === "failed"
      ? !tasks?.length || tasks.some((task) => task.status === "failed" || task.status === "waiting")
      : status !== "accepted" && !isInTable;
  return [
    ...(canGoOn ? stepsOfRun(summary, ledger) : []),
    ...(landed && branch
      ? [
          `Merge what landed: ${formatCommand(["git", "merge", branch])}`,
          `Describe it for a pull request: harness-agent report ${run} --format markdown`,
        ]
      : []),
  ];
}

function stepsOfRun(
  { run, status, reason, branch, resetsAt, phase, changed: left }: RunSummary,
  ledger: Ledger,
): string[] {
  const resume = `harness-agent resume ${run}`;
  if (status === "accepted") {
    // The branch begins with the user's uncommitted work, which git will not merge over.
    if (branch) {
      return [
        `The result is on the branch ${branch}: git merge ${branch}`,
        `Or, beside uncommitted work: ${applyCommand(ledger.start)}`,
      ];
    }
    const changed = [...ledger.phases.values()].some(({ outcome }) => outcome?.changed.length);
    return changed && !ledger.start.isolate
      ? [`See the changes: harness-agent diff ${run}`, `Take them back:  harness-agent undo ${run}`]
      : [];
  }
  if (status === "interrupted" || reason === "outage" || reason === "branch") return [`Go on: ${resume}`];
  if (status === "failed") {
    // Every job in such a group was accepted, so a plain resume would only come to the same end.
    const stuck =
      !ledger.start.onto &&
      (reason === "exhausted" ||
        ((reason === "checks" || reason === "tests") && ledger.phases.get(phase ?? "")?.kind === "group"));
    return [
      ...(left ? whatIsLeft(run, left) : []),
      ...(blockedQuestion(ledger) ? [`Answer it: ${resume} --answer "your answer"`] : []),
      stuck ? `Try again from here: ${resume} --from ${phase}` : `Try again: ${resume}`,
    ];
  }
  if (reason === "approval") {
    return [`Approve:      ${resume} --approve`, `Send it back: ${resume} --reject "what to change"`];
  }
  if (reason === "question") return [`Answer: ${resume} --answer "your answer"`];
  if (reason === "limit") {
    return [`Go on ${resetsAt ? `after ${resetsAt}` : "when the limit has lifted"}: ${resume}`];
  }
  const { usd, tokens, timeMs } = ledger.budget;
  const doubled = [
    usd && `${usd * 2}`,
    tokens && `tokens=${tokens * 2}`,
    timeMs && `time=${Math.ceil(timeMs / 500)}s`,
  ];
  return [
    `Go on with more: ${resume} ${doubled.flatMap((limit) => (limit ? `--budget ${limit}` : [])).join(" ")}`,
  ];
}
