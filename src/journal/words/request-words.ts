// What each answer to a request for approval will do.
import type { OnReject } from "../events/run-events.ts";

export interface Choice {
  label: string;
  effect: string;
}

/** `onReject` is absent from the journals of older versions. */
export function choicesOf(
  onReject: OnReject | undefined,
  whole: "run" | "task",
): Record<"approve" | "reject", Choice> {
  const rejections: Record<OnReject | "unknown", Choice> = {
    repair: { label: "Send back", effect: "The worker gets your comment, and makes another attempt." },
    round: { label: "Send back", effect: "The workflow starts another round, with your comment at hand." },
    continue: { label: "Reject", effect: "This phase fails with your comment, and the workflow goes on." },
    stop: { label: "Reject", effect: `The ${whole} ends as failed, with your comment as the reason.` },
    unknown: { label: "Reject", effect: "This phase fails, and the workflow decides what follows." },
  };
  const effect =
    whole === "task"
      ? "The task goes on, and lands if it fits with what has landed since."
      : "This work stands, and the run goes on.";
  return { approve: { label: "Approve", effect }, reject: rejections[onReject ?? "unknown"] };
}
