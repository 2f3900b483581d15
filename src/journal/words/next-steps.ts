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
  if (ledger.start.onto) return stepsOfBacklog(summary, ledger);
  return waitsInTable(summary) ? [] : stepsOfRun(summary, ledger);
}

/** The table of tasks has a command for each that waits for a person. */
const waitsInTable = ({ reason, tasks = [] }: RunSummary): boolean =>
  (reason === "approval" || reason === "question") &&
  tasks.some(({ status }) => status === "look" || status === "question");

function stepsOfBacklog(summary: RunSummary, ledger: Ledger): string[] {
  const { run, status, branch, tasks = [] } = summary;
  const steps = [];
  if (waitsInTable(summary)) {
    if (tasks.some(({ reason }) => reason === "budget")) steps.push(withMoreBudget(ledger));
  } else if (status === "failed") {
    // A plain resume does not try an unchanged task again.
    const canTryAgain =
      tasks.length === 0 || tasks.some((task) => task.status !== "landed" && task.status !== "unchanged");
    steps.push(...whatIsLeft(run, []), ...(canTryAgain ? [`Try again: harness-agent resume ${run}`] : []));
  } else if (status !== "accepted") steps.push(...stepsOfRun(summary, ledger));

  if (branch && tasks.some((task) => task.status === "landed")) {
    steps.push(
      `Merge what landed: ${formatCommand(["git", "merge", branch])}`,
      `Describe it for a pull request: harness-agent report ${run} --format markdown`,
    );
  }
  return steps;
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
      reason === "exhausted" ||
      ((reason === "checks" || reason === "tests") && ledger.phases.get(phase ?? "")?.kind === "group");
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
  return [withMoreBudget(ledger)];
}

function withMoreBudget({ start, budget: { usd, tokens, timeMs, share } }: Ledger): string {
  const doubled = [
    usd && `--budget ${usd * 2}`,
    tokens && `--budget tokens=${tokens * 2}`,
    timeMs && `--budget time=${Math.ceil(timeMs / 500)}s`,
    share?.usd && `--task-budget ${share.usd * 2}`,
    share?.tokens && `--task-budget tokens=${share.tokens * 2}`,
  ];
  return `Go on with more: harness-agent resume ${start.run} ${doubled.filter(Boolean).join(" ")}`;
}
