import type { ReactElement } from "react";
import { formatDuration } from "../../text/format.ts";
import { oneLine } from "../../text/text.ts";
import { paint, Row, spinner } from "../screen/parts.tsx";
import type { PhaseActivity } from "./activity.ts";
import type { Branch } from "./tree.ts";

/** A worker's silence is shown from the first of these, and flagged from the second. */
const QUIET_MS = 5000;
const STUCK_MS = 120_000;

export const wholeSeconds = (ms: number): string =>
  ms < 1000 ? "0s" : formatDuration(Math.floor(ms / 1000) * 1000);

function markOf({ state, outcome }: PhaseActivity, now: number): string {
  if (state === "running") return spinner(now);
  if (state === "accepted") return outcome?.verified === false ? paint("yellow", "!") : paint("green", "✓");
  if (state === "failed") return paint("red", "✗");
  return state === "waiting" ? paint("yellow", "?") : paint("dim", "·");
}

function doingOf({ state, outcome, tools, doing }: PhaseActivity): string {
  if (state === "running") return [...tools.values()].at(-1) ?? doing;
  if (state === "waiting") return "waiting for you";
  if (state === "accepted") return outcome?.verified === false ? "unverified" : "";
  return outcome?.reason ? `${state} (${outcome.reason})` : state;
}

/** Silence while a tool runs is work. Silence while none does may be a worker that is stuck. */
function silenceOf({ state, withWorker, tools, heardAt }: PhaseActivity, now: number): string {
  const silent = now - heardAt;
  if (state !== "running" || !withWorker || silent < QUIET_MS) return "";
  if (tools.size > 0) return paint("dim", `busy ${wholeSeconds(silent)} · `);
  return silent < STUCK_MS
    ? paint("dim", `quiet ${wholeSeconds(silent)} · `)
    : paint("yellow", `stuck? quiet ${wholeSeconds(silent)} · `);
}

export function PhaseRow({ branch, now }: { branch: Branch; now: number }): ReactElement {
  const { phase, depth, label } = branch;
  const { state, executor, attempt, facts, startedAt, heardAt } = phase;
  const notes = [
    executor && oneLine(executor),
    attempt > 1 && `attempt ${attempt}`,
    facts?.checked && `${facts.passed}/${facts.checked} facts true`,
    doingOf(phase),
  ];
  const said = paint("dim", notes.filter(Boolean).join(" · "));
  const running = state === "running";
  return (
    <Row
      start={`${"  ".repeat(depth)}${markOf(phase, now)} `}
      text={`${paint(running ? "bold" : "dim", oneLine(label))}  ${said}`.trimEnd()}
      end={silenceOf(phase, now) + paint("dim", wholeSeconds((running ? now : heardAt) - startedAt))}
    />
  );
}
