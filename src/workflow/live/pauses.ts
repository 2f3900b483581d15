// The two places where a run waits for a person.
import { stopOf, timeLimit, withDeadline } from "../../job/stop.ts";
import type { EventOf } from "../../journal/events/events.ts";
import { failed, outcome, type Outcome } from "../../journal/events/outcome.ts";
import type { OnReject, Refusal } from "../../journal/events/run-events.ts";
import { leftToRead } from "../../journal/words/proof-text.ts";
import { stoppedAt, Suspension, type Visit } from "../run/stage.ts";
import { refusalOf } from "./approval.ts";
import type { Decision, PauseRequest } from "./person.ts";
import { type Lane, type LiveRun, recorder } from "./run.ts";

type Request = Pick<EventOf<"pause.requested">, "reason" | "text" | "onReject" | "refusal">;

/** What there is to see before deciding on a phase: for a group, the facts of every job in it. */
async function requestFor(
  run: Pick<LiveRun, "ledger" | "workspace">,
  key: string,
): Promise<PauseRequest | undefined> {
  const { pause, outcome: settled } = run.ledger.phases.get(key) ?? {};
  if (!pause) return undefined;
  const { before, after } = settled ?? {};
  const { reason, text } = pause.request;
  const facts = run.ledger
    .within(key)
    .flatMap((phase) =>
      phase.outcome?.status === "accepted" && phase.outcome.verified ? phase.outcome.facts : [],
    );
  return { key, reason, text, facts, diff: before && after ? await run.workspace.diff(before, after) : "" };
}

export async function decide(
  run: LiveRun,
  { key, signal }: Pick<Visit, "key" | "signal">,
  { reason, text, onReject, refusal }: Request,
): Promise<Decision> {
  const earlier = run.ledger.phases.get(key)?.pause?.answer;
  if (earlier) return earlier;

  const record = recorder(run, key);
  record({ type: "pause.requested", reason, text, onReject, refusal });
  if (reason === "approval" && run.ledger.overrides.yes) {
    record({ type: "pause.answered", decision: "approve", text: "", by: "--yes" });
    return { decision: "approve", text: "" };
  }

  const request = run.person && (await requestFor(run, key));
  const decision = request && (await run.person?.(request, signal));
  if (!decision) {
    if (signal.aborted && stopOf(signal).status === "interrupted") {
      throw new Suspension(key, { status: "interrupted" });
    }
    const message = reason === "question" ? `${key} asks: ${text}` : `${key} is waiting for approval.`;
    throw new Suspension(key, { status: "paused", reason, message });
  }
  record({ type: "pause.answered", ...decision, by: "person" });
  return decision;
}

/** A timeout bounds the wait at a terminal. A run that has paused waits for as long as it takes. */
export function askPerson(run: LiveRun, visit: Visit, question: string): Promise<Outcome> {
  return withDeadline(visit.signal, timeLimit("The question", visit.phase.timeoutMs), async (signal) => {
    try {
      const { text } = await decide(run, { ...visit, signal }, { reason: "question", text: question });
      return outcome("accepted", { output: text, attempts: 1 });
    } catch (error) {
      if (!(error instanceof Suspension && signal.aborted)) throw error;
      const { reason, message } = stoppedAt(visit.key, signal);
      return failed(reason, message);
    }
  });
}

/** An approval that no longer fits the files is refused, and the run pauses with a request that says why. */
export async function confirm(
  run: LiveRun,
  lane: Lane,
  visit: Visit,
  { output, proof }: Outcome,
  onReject: OnReject,
): Promise<string | undefined> {
  const { key } = visit;
  // The whole change is shown with the request, so no finding repeats its part of that.
  const findings = proof?.findings.map(({ diff: _diff, ...finding }) => finding) ?? [];
  const shown = [...(proof ? leftToRead({ ...proof, findings }) : []), output].join("\n\n");
  const request = (refusal: Refusal | undefined): Request => ({
    reason: "approval",
    text: refusal ? `${refusal.message}\n\n${shown}`.trim() : shown,
    onReject,
    refusal,
  });
  const { decision, text } = await decide(
    run,
    visit,
    request(run.ledger.phases.get(key)?.pause?.request.refusal),
  );
  if (decision === "reject") return text;

  const refusal = await refusalOf(run, lane, visit);
  if (!refusal) return undefined;
  recorder(run, key)({ type: "pause.requested", ...request(refusal) });
  const message = `${key} is still waiting for approval. ${refusal.message}`;
  throw new Suspension(key, { status: "paused", reason: "approval", message });
}
