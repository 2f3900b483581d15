// What the person sees of a run. Under `--print` there is no screen, so it goes to standard error.
import { describeStatus, trustDetail } from "../../journal/words/trust-words.ts";
import { capitalized } from "../../text/format.ts";
import type { Line } from "../../journal/words/line.ts";
import { linesOf } from "../../journal/words/lines.ts";
import type { Host } from "../../runtime/plan/host.ts";
import type { RunStatus } from "../../runtime/records/status.ts";
import { printable } from "../../text/text.ts";
import type { Context } from "./api.ts";

const WIDGET = "harness-kit";
const WIDGET_LINES = 6;
const MARKS: Partial<Record<Line["tone"], string>> = { heading: "▸", good: "✓", bad: "✗", warning: "!" };

export function tell(
  { hasUI, ui }: Context,
  text: string,
  level: "info" | "warning" | "error" = "info",
): void {
  if (hasUI) ui.notify(printable(text), level);
  else process.stderr.write(`${printable(text)}\n`);
}

export function showProgress(context: Context): { onEvent: NonNullable<Host["onEvent"]>; close: () => void } {
  let recent: string[] = [];
  return {
    onEvent(event, ledger) {
      for (const { tone, text, detail } of linesOf(event, ledger)) {
        // The rest are tool calls and the like, which PI shows itself.
        const mark = event.type === "check.started" ? "…" : MARKS[tone];
        if (!mark) continue;
        const line = `${mark} ${text}`;
        // A warning may hold the command that brings work back, which must outlast the widget.
        if (!context.hasUI || tone === "warning") {
          tell(context, detail ? `${line}\n${detail}` : line, "warning");
        }
        recent = [...recent, line].slice(-WIDGET_LINES);
        context.ui.setWidget(WIDGET, recent);
      }
    },
    close: () => context.ui.setWidget(WIDGET, undefined),
  };
}

export function showStatus(context: Context, result: RunStatus): void {
  const { run, status, message, trust, phases } = result;
  const lines = [
    `Run ${run}: ${describeStatus(result)}`,
    ...phases.slice(-10).map((phase) => `  ${phase.key}: ${describeStatus(phase)}`),
    capitalized(trustDetail(trust)),
    message,
    ["failed", "paused", "interrupted"].includes(status) && `Go on: /harness resume ${run}`,
  ];
  tell(context, lines.filter(Boolean).join("\n"), status === "failed" ? "error" : "info");
}
