// A bar for each phase, on the run's working time. Those of parallel jobs lie one above another.
import type { VNode } from "preact";
import { formatDuration } from "../../text/format.ts";
import type { PhaseView, RunView } from "../run-view.ts";
import { useWorkingTime } from "./hooks.ts";
import { toneOf, wordFor } from "./parts.tsx";

interface Bar {
  startMs: number;
  endMs: number;
  tone: string;
  label: string;
}

const MARKS: Partial<Record<string, string>> = { accepted: "✓", unverified: "?", rejected: "✗", failed: "✗" };

/** A job has a bar for each attempt. What is still running reaches to `nowMs`. */
function barsOf(phase: PhaseView, nowMs: number): Bar[] {
  const running = phase.status === "running";
  if (phase.attempts.length === 0) {
    const { startMs, elapsedMs, status } = phase;
    return [
      {
        startMs,
        endMs: running ? nowMs : startMs + elapsedMs,
        tone: toneOf(status),
        label: MARKS[status] ?? "",
      },
    ];
  }
  return phase.attempts.map(({ startMs, elapsedMs, result, executor, faults }) => {
    const word = phase.status === "accepted" ? wordFor(result, phase.verified) : result;
    const reasons = [...new Set(faults.map(({ reason }) => reason))].join(", ");
    return {
      startMs,
      endMs: result === "running" ? nowMs : startMs + elapsedMs,
      tone: toneOf(word),
      label: `${MARKS[word] ?? ""} ${reasons || executor}`,
    };
  });
}

export function Timeline({
  view,
  chosen,
  choose,
}: {
  view: RunView;
  chosen: string | undefined;
  choose: (key: string) => void;
}): VNode {
  const nowMs = useWorkingTime(view);
  const percent = (ms: number): string => `${(100 * ms) / Math.max(nowMs, 1)}%`;

  return (
    <section class="card timeline" aria-label="Timeline">
      {view.phases.map((phase) => (
        <button
          key={phase.key}
          type="button"
          aria-label={`${phase.key}, ${phase.status}`}
          aria-pressed={phase.key === chosen}
          onClick={() => choose(phase.key)}
        >
          <code title={phase.key}>{phase.key}</code>
          <span class={`track ${phase.kind}`}>
            {barsOf(phase, nowMs).map(({ startMs, endMs, tone, label }, index) => (
              <span
                key={index}
                class={`bar ${tone}`}
                title={label}
                style={{ left: percent(startMs), width: percent(endMs - startMs) }}
              >
                {label}
              </span>
            ))}
          </span>
          <span class="dim number">
            {phase.status === "skipped"
              ? "skipped"
              : formatDuration(phase.status === "running" ? nowMs - phase.startMs : phase.elapsedMs)}
          </span>
        </button>
      ))}
    </section>
  );
}
