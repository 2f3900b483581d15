import type { Host } from "../../runtime/plan/host.ts";
import { fold } from "../fold.ts";
import { plainProgress } from "../plain.ts";
import type { Screen } from "../screen/screen.tsx";

/** The lines of a run that stay in the scrollback. Tool calls do not: the tree shows them as they happen. */
export function lastingProgress(screen: Screen, verbose = false): NonNullable<Host["onEvent"]> {
  const progress = plainProgress(
    { isTTY: true, write: screen.print },
    { verbose, fold: (text) => fold(text, screen.size.columns - 4) },
  );
  return (event, ledger) => {
    if (verbose || event.type !== "tool.started") progress(event, ledger);
  };
}
