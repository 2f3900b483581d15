// A run in a list.
import type { EventOf } from "../events/events.ts";
import type { Trust } from "../events/trust.ts";
import { journalPath } from "../file/layout.ts";
import { type RunEntry, type RunState, statusOf } from "../file/runs.ts";
import { trustAtEnd } from "./trust-at-end.ts";

export interface RunDescription {
  run: string;
  kind: RunEntry["start"]["kind"];
  /** The program that a conversation is held in, if the hook recorded it. */
  cli?: RunEntry["start"]["cli"];
  workflow: string;
  task: string | null;
  workspace: string;
  started: string;
  status: RunState;
  reason: string | null;
  /** Null while it runs, after it was killed or undone, and where its journal is damaged. */
  trust: Trust | null;
  /** Null until the run has settled. */
  usage: EventOf<"run.settled">["usage"] | null;
  journal: string;
}

export function describeRun(entry: RunEntry): RunDescription {
  const { id, folder, start, last } = entry;
  const { task } = start.inputs;
  return {
    run: id,
    kind: start.kind,
    ...(start.cli && { cli: start.cli }),
    workflow: start.workflow,
    task: typeof task === "string" ? task.slice(0, 200) : null,
    workspace: start.workspace,
    started: start.ts,
    status: statusOf(entry),
    reason: (last.type === "run.settled" && last.reason) || null,
    trust: trustAtEnd(entry),
    usage: last.type === "run.settled" || last.type === "run.undone" ? last.usage : null,
    journal: journalPath(folder),
  };
}
