import { journalPath } from "../../journal/file/journal.ts";
import { readJournal } from "../../journal/file/read.ts";
import { listRuns, type RunEntry, statusOf } from "../../journal/file/runs.ts";
import { describeRun } from "../../journal/folds/describe-run.ts";
import { stateFolder } from "../../paths/project.ts";

const MOST = 10;

function canGoOn(entry: RunEntry): boolean {
  if (entry.start.cli) return false;
  const status = statusOf(entry);
  return (
    status !== "running" && (entry.start.kind === "conversation" || !["accepted", "undone"].includes(status))
  );
}

function about(entry: RunEntry): string {
  const { kind, workflow, status, task } = describeRun(entry);
  if (kind !== "conversation") return `${workflow}, ${status}${task ? `: ${task}` : ""}`;
  const { events } = readJournal(journalPath(entry.folder));
  return `conversation: ${events.find((event) => event.type === "message.received")?.text ?? "(empty)"}`;
}

/** A workspace's latest conversations and unfinished runs, each in a few words. */
export function resumable(root: string): { id: string; about: string }[] {
  return listRuns(stateFolder(), root)
    .runs.filter(canGoOn)
    .slice(0, MOST)
    .map((entry) => ({ id: entry.id, about: about(entry) }));
}
