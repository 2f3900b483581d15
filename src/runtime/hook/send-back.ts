// What goes back to the model, and how often. None of it can hold a turn for ever.
import { faultOf } from "../../job/proving/prove-job.ts";
import type { Fault } from "../../journal/events/job-events.ts";
import type { Finding } from "../../journal/events/proof.ts";
import { changesATest } from "../../proof/findings/present.ts";
import { testsOf } from "../../journal/events/proof.ts";
import { formatList } from "../../text/format.ts";
import { MOST_OBJECTIONS } from "../../verify/objection.ts";
import { stopReason } from "../../verify/report/stop-reason.ts";
import type { Snapshot } from "../../workspace/workspace.ts";
import type { Shared } from "./neighbours.ts";
import type { Turn } from "./turn.ts";

/** The files of each answer that was sent back. */
export const timesSentBack = (turn: Turn): Snapshot[] => turn.all("hook.objected").map(({ tree }) => tree);

/** Where another conversation may be the cause, the model is told once, and not pressed. */
export function maySendBack(turn: Turn, tree: Snapshot, shared: Shared | undefined): boolean {
  const earlier = timesSentBack(turn);
  return earlier.length < (shared ? 1 : MOST_OBJECTIONS) && !earlier.includes(tree);
}

const changesIn = (finding: Finding): string[] => testsOf(finding).map((test) => `${finding.code} ${test}`);

/** Every error, and each change to a test that the model has neither explained nor been told of. */
export function faultsIn(turn: Turn, findings: readonly Finding[]): Fault[] {
  const earlier = timesSentBack(turn).flatMap((tree) => turn.proofOf(tree)?.findings ?? []);
  const told = new Set(earlier.flatMap(changesIn));
  const isNews = (finding: Finding): boolean =>
    earlier.length === 0 || changesIn(finding).some((change) => !told.has(change));
  return findings
    .filter(
      (finding) =>
        finding.level === "error" || (changesATest(finding) && finding.why === undefined && isNews(finding)),
    )
    .map(faultOf);
}

export function objection(faults: readonly Fault[], shared: Shared | undefined): string {
  const has = (...codes: string[]): boolean => faults.some(({ code = "" }) => codes.includes(code));
  const advice = [
    shared &&
      `Another conversation is at work in this folder, and may be what changed ${formatList(shared.paths, 20)}. Leave alone whatever you did not change yourself, and tell the user.`,
    has("BROKEN", "NOTHING_RAN", "UNPROVED") &&
      "Mend the cause. If the user asked for just this, say so and stop.",
    has("SILENCED", "REWRITTEN", "DROPPED") &&
      "Restore each test that you silenced, rewrote or dropped, and make it pass. Or else tell the user why it had to change: they are shown this either way.",
    faults.some(({ reason }) => reason === "facts") &&
      "Give your whole answer again, with its block corrected.",
  ];
  return stopReason(
    "harness-kit checked this turn against the files, and it does not hold.",
    faults.map(({ message, detail = "" }) => `${message}\n${detail}`.trim()),
    advice.filter((sentence) => typeof sentence === "string"),
  );
}
