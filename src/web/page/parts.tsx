// The small pieces that every page uses.
import type { ComponentChildren, VNode } from "preact";
import type { Trust } from "../../journal/events/trust.ts";
import type { Usage } from "../../journal/events/worker-events.ts";
import { trustLabel, trustTone } from "../../journal/words/trust-words.ts";
import { formatUsage, hasUsage } from "../../journal/words/usage.ts";

const TONES: Partial<Record<string, string>> = {
  accepted: "good",
  failed: "bad",
  rejected: "bad",
  paused: "warning",
  interrupted: "warning",
  running: "live",
  open: "live",
};

export const toneOf = (status: string): string => TONES[status] ?? "plain";

/** How a run or a phase stands. That it was accepted says nothing of what was checked, so this is never green. */
export function Status({ status, reason }: { status: string; reason?: string | null }): VNode {
  const tone = status === "accepted" ? "plain" : toneOf(status);
  return <span class={`status ${tone}`}>{reason ? `${status}: ${reason}` : status}</span>;
}

/** How far work has been checked. Only what is proved is green. */
export function TrustBadge({ trust }: { trust: Trust }): VNode | null {
  return trust.level === "none" ? null : (
    <span class={`status ${trustTone(trust)}`}>{trustLabel(trust)}</span>
  );
}

export function Mark({ ok }: { ok: boolean }): VNode {
  return (
    <span class={`mark ${ok ? "good" : "bad"}`} role="img" aria-label={ok ? "passed" : "failed"}>
      {ok ? "✓" : "✗"}
    </span>
  );
}

export function Problem({ text, tone = "bad" }: { text: string | undefined; tone?: string }): VNode | null {
  return text ? (
    <p class={`problem ${tone}`} role="alert">
      {text}
    </p>
  ) : null;
}

export function Tabs<Name extends string>({
  names,
  chosen,
  choose,
}: {
  names: readonly Name[];
  chosen: Name;
  choose: (name: Name) => void;
}): VNode {
  return (
    <div class="tabs">
      {names.map((name) => (
        <button key={name} type="button" aria-pressed={name === chosen} onClick={() => choose(name)}>
          {name}
        </button>
      ))}
    </div>
  );
}

/** Short facts in a row. Those that are absent leave no gap. */
export function Facts({ items }: { items: ComponentChildren[] }): VNode {
  return (
    <span class="facts">
      {items.filter(Boolean).map((item, index) => (
        <span key={index}>{item}</span>
      ))}
    </span>
  );
}

export const spent = (usage: Usage, knownUsd = 0): string | undefined =>
  hasUsage(usage) ? formatUsage(usage, knownUsd) : undefined;

export const localTime = (ts: string): string =>
  new Date(ts).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
