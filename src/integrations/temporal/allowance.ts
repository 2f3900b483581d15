import type { Allowance } from "../../job/job.ts";
import { abortWith } from "../../job/stop.ts";
import { noteUnpriced } from "../../job/unpriced.ts";
import type { Reported } from "../../journal/events/away-events.ts";
import type { Request } from "./protocol.ts";

/** The run stops its jobs when its budget is spent. This holds one job to it even while the run is down. */
export function allowanceOf(request: Request): Allowance & { count: (event: Reported) => void } {
  const controller = new AbortController();
  const { usdLeft } = request;
  const unpriced = new Set(request.unpriced);
  let [earlier, turn] = [0, 0];
  return {
    unpriced,
    signal: controller.signal,
    usdLeft: () => (usdLeft === undefined ? undefined : usdLeft - earlier - turn),
    count(event) {
      noteUnpriced(unpriced, event);
      if (event.type === "attempt.started") [earlier, turn] = [earlier + turn, 0];
      if (event.type === "worker.usage") turn = event.usage.usd ?? 0;
      if (usdLeft !== undefined && earlier + turn >= usdLeft) {
        abortWith(controller, {
          status: "paused",
          reason: "budget",
          message: "The run's budget in dollars is spent.",
        });
      }
    },
  };
}
