// A bar for each phase, on the run's working time. Those of parallel jobs lie one above another.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { keysAround } from "../../journal/folds/key-map.ts";
import { trustLabel, trustTone } from "../../journal/words/trust-words.ts";
import { formatDuration } from "../../text/format.ts";
import type { PhaseView, RunView } from "../run-view.ts";
import { moveFocus } from "./change/move-focus.ts";
import { useWorkingTime } from "./hooks.ts";
import { toneOf } from "./parts.tsx";
import { withoutCodes } from "./plain-text.ts";
import { fullName } from "./run-address.ts";

/** With more rows than this, the timeline may scroll, so those that are running are also named above it. */
const ROWS_IN_SIGHT = 8;

interface Bar {
  startMs: number;
  endMs: number;
  tone: string;
  label: string;
}

const MARKS: Partial<Record<string, string>> = { accepted: "✓", rejected: "✗", failed: "✗" };

const isGroup = ({ kind }: PhaseView): boolean => kind === "group" || kind === "use";

/** A job has a bar for each attempt. What is still running reaches to `nowMs`. */
function barsOf(phase: PhaseView, nowMs: number): Bar[] {
  const { status, trust, attempts } = phase;
  const parts = attempts.length > 0 ? attempts : [{ ...phase, result: status, faults: [] }];
  return parts.map(({ startMs, elapsedMs, result, executor, faults }, index) => {
    const span = { startMs, endMs: result === "running" ? nowMs : startMs + elapsedMs };
    if (phase.awaitsApproval && index === parts.length - 1) {
      return { ...span, tone: "warning", label: "waits" };
    }
    if (result === "accepted" && (trust.level !== "none" || attempts.length > 0)) {
      const stands = index === parts.length - 1 && status === "accepted";
      return { ...span, tone: stands ? trustTone(trust) : "plain", label: stands ? trustLabel(trust) : "" };
    }
    const reasons = [...new Set(faults.map(({ reason }) => reason))].join(", ");
    return { ...span, tone: toneOf(result), label: `${MARKS[result] ?? ""} ${reasons || (executor ?? "")}` };
  });
}

/** Each phase under its group, with the names that the group does not already give. */
function rowsOf(phases: readonly PhaseView[]): { phase: PhaseView; depth: number; name: string }[] {
  const byKey = new Map(phases.map((phase) => [phase.key, phase]));
  const inside = new Map<string, Set<string>>();
  for (const { key } of phases) {
    let outer = "";
    for (const inner of keysAround(key)) {
      inside.set(outer, (inside.get(outer) ?? new Set<string>()).add(inner));
      outer = inner;
    }
  }
  const rowsIn = (outer: string, above: string[], depth: number): ReturnType<typeof rowsOf> =>
    [...(inside.get(outer) ?? [])].flatMap((key) => {
      const phase = byKey.get(key);
      if (!phase) return rowsIn(key, above, depth);
      const own = phase.names.findIndex((name, index) => name !== above[index]);
      const name = withoutCodes(phase.names.slice(own).join(" › "));
      return [{ phase, depth, name }, ...rowsIn(key, phase.names, depth + 1)];
    });
  return rowsIn("", [], 0);
}

interface Props {
  view: RunView;
  chosen: string | undefined;
  choose: (key: string) => void;
}

export function Timeline({ view, chosen, choose }: Props): VNode {
  const nowMs = useWorkingTime(view);
  const percent = (ms: number): string => `${(100 * ms) / Math.max(nowMs, 1)}%`;
  const running = view.phases.filter((phase) => phase.status === "running" && !isGroup(phase));
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const [list, row] = [box.current, box.current?.querySelector<HTMLElement>(":has(> [aria-pressed=true])")];
    if (!list || !row) return;
    const below = row.offsetTop + row.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(row.offsetTop, Math.max(list.scrollTop, below));
  }, [chosen]);

  return (
    <section class="card timeline" aria-label="Timeline">
      {running.length > 0 && view.phases.length > ROWS_IN_SIGHT && (
        <p class="running" role="group" aria-label="Running now">
          <span class="dim">Running now</span>
          {running.map((phase) => (
            <button key={phase.key} type="button" class="status live" onClick={() => choose(phase.key)}>
              {withoutCodes(fullName(phase))}
            </button>
          ))}
        </p>
      )}
      <div class="rows" ref={box} onKeyDown={(event) => moveFocus(event, "button")}>
        {rowsOf(view.phases).map(({ phase, depth, name }) => (
          <div key={phase.key}>
            <button
              type="button"
              style={{ paddingLeft: `${depth * 12}px` }}
              tabIndex={phase.key === chosen ? 0 : -1}
              aria-label={`${withoutCodes(fullName(phase))}, ${phase.awaitsApproval ? "waiting for approval" : phase.status}`}
              aria-pressed={phase.key === chosen}
              onClick={() => choose(phase.key)}
            >
              {name}
            </button>
            <span class={`track ${phase.kind}`}>
              {barsOf(phase, nowMs).map(({ startMs, endMs, tone, label }, index) => (
                <span
                  key={index}
                  class={`bar ${tone}`}
                  title={label}
                  style={{ left: percent(startMs), width: percent(endMs - startMs) }}
                >
                  {!isGroup(phase) && label}
                </span>
              ))}
            </span>
            <span class="dim number">
              {phase.status === "skipped"
                ? "skipped"
                : formatDuration(phase.status === "running" ? nowMs - phase.startMs : phase.elapsedMs)}
            </span>
          </div>
        ))}
      </div>
    </section>
  );
}
