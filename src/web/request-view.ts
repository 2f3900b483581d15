// A question or a request for approval, with the work that it is about.
import type { Proof } from "../journal/events/proof.ts";
import type { Trust } from "../journal/events/trust.ts";
import type { Request } from "../journal/folds/blocked.ts";
import type { Ledger, PhaseRecord } from "../journal/folds/ledger.ts";
import { trustOf } from "../journal/folds/trust.ts";
import { namesOf } from "../journal/words/phase-names.ts";
import { choicesOf } from "../journal/words/request-words.ts";

export interface RequestView extends Request {
  /** Of its task, or else of its phase. */
  name: string;
  /** The key of its task. */
  task: string | undefined;
  /** The key of the task or phase whose change it is about. Absent if that is the whole run's. */
  change: string | undefined;
  choices: ReturnType<typeof choicesOf>;
  /** Why an earlier approval did not count. */
  refusal: string | undefined;
  /** Of its task, or else of the run so far. */
  trust: Trust;
  proof: Proof | undefined;
  /** The phase whose output is to be read, and the `seq` of that output. */
  shows: { kind: PhaseRecord["kind"]; seq: number } | undefined;
}

export function requestView(ledger: Ledger, request: Request): RequestView {
  const { key } = request;
  const phase = ledger.phases.get(key);
  const task = ledger.queue.around(key).at(-1);
  const { onReject = phase?.kind === "job" ? "repair" : undefined, refusal } = phase?.pause?.request ?? {};
  // A landing has no output of its own.
  const shown =
    task && phase?.kind === "land"
      ? ledger.within(task.key).findLast(({ kind, outcome }) => kind === "job" && outcome?.changed.length)
      : phase;
  const settled = shown?.history.findLast((event) => event.type === "phase.settled");
  return {
    ...request,
    name: namesOf(ledger, task?.key ?? key).join(" › "),
    task: task?.key,
    change: task?.key ?? (phase?.outcome?.changed.length ? key : undefined),
    choices: choicesOf(onReject, task ? "task" : "run"),
    refusal: refusal?.message,
    trust: trustOf(ledger, task?.key),
    proof: phase?.outcome?.proof ?? task?.proof,
    shows: shown && settled && { kind: shown.kind, seq: settled.seq },
  };
}
