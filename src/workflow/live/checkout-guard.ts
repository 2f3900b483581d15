// A read-only job whose worker is able to write. Its changes are undone, so nobody else's may be taken for them.
import type { CheckoutGuard } from "../../job/job.ts";
import { currentFiles, type Lane, type LiveRun } from "./run.ts";

/** For one job, which must `end` it. */
export function guardCheckout(run: LiveRun, lane: Lane, key: string): CheckoutGuard & { end(): void } {
  const { shared } = lane;
  let joined = false;
  return {
    async begin() {
      const wasHeld = lane.isCopy || run.checkout.isHeld();
      if (!wasHeld && !run.checkout.tryHold()) return "busy";
      if (!shared) return wasHeld ? "unchanged" : { tree: await currentFiles(run, lane, key) };
      if (joined) return "unchanged";

      // While one such worker runs, a new snapshot could hold its changes, so those that join it share its own.
      joined = true;
      if (shared.watchers++ === 0) shared.tree = currentFiles(run, { ...lane, shared: undefined }, key);
      return { tree: await shared.tree };
    },
    end() {
      if (shared && joined) shared.watchers--;
    },
  };
}
