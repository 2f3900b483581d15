import type { ServerContext } from "@modelcontextprotocol/server";
import type { RunSummary } from "../../journal/folds/summary.ts";
import { linesOf } from "../../journal/words/lines.ts";
import type { Host } from "../../runtime/plan/host.ts";

/** A client may give up on a call that is silent, and a long test suite is. */
const HEARTBEAT_MS = 15_000;

/** Does a run for one call, whose cancellation interrupts it. The host has no `person`, so every pause ends it. */
export async function withProgress(
  { mcpReq }: ServerContext,
  work: (host: Host) => Promise<RunSummary>,
): Promise<RunSummary> {
  const { signal, _meta: { progressToken } = {} } = mcpReq;
  if (progressToken === undefined) return work({ signal });

  let progress = 0;
  let latest = "";
  function notify(message: string): void {
    if (signal.aborted || progressToken === undefined) return;
    latest = message;
    progress += 1;
    // A client that has gone cancels the call, which is all there is to do about it.
    mcpReq
      .notify({ method: "notifications/progress", params: { progressToken, progress, message } })
      .catch(() => {});
  }

  const heartbeat = setInterval(() => notify(latest), HEARTBEAT_MS);
  try {
    return await work({
      signal,
      onEvent(event, ledger) {
        for (const { tone, text } of linesOf(event, ledger)) if (tone !== "quiet") notify(text);
      },
    });
  } finally {
    clearInterval(heartbeat);
  }
}
