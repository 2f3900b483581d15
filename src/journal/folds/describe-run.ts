// A run in a list.
import type { EventOf } from "../events/events.ts";
import type { Trust } from "../events/trust.ts";
import { journalPath } from "../file/layout.ts";
import { JournalError, readJournal } from "../file/read.ts";
import { type RunEntry, type RunState, statusOf } from "../file/runs.ts";
import { Ledger } from "./ledger.ts";
import { trustOf } from "./trust.ts";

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

/** By journal, with the `seq` that it holds for, since the page asks again and again. */
const folded = new Map<string, { seq: number; trust: Trust | null }>();

/** The last line has it, except in a journal of format 1 and after a turn that the hook recorded without the engine. */
function trustAtEnd({ folder, last }: RunEntry): Trust | null {
  if (last.type !== "run.settled") return null;
  if (last.trust) return last.trust;
  if (folded.get(folder)?.seq !== last.seq) folded.set(folder, { seq: last.seq, trust: fold(folder) });
  return folded.get(folder)?.trust ?? null;
}

function fold(folder: string): Trust | null {
  try {
    return trustOf(new Ledger(readJournal(journalPath(folder)).events));
  } catch (error) {
    if (error instanceof JournalError) return null;
    throw error;
  }
}
