// The small pieces that every page uses.
import type { ComponentChildren, VNode } from "preact";
import type { Usage } from "../../journal/events/worker-events.ts";
import { formatUsage, hasUsage } from "../../journal/words/usage.ts";

const TONES: Partial<Record<string, string>> = {
  accepted: "good",
  failed: "bad",
  rejected: "bad",
  paused: "warning",
  interrupted: "warning",
  unverified: "warning",
  running: "live",
};

export const toneOf = (status: string): string => TONES[status] ?? "plain";

/** What nobody checked is never shown as a pass. */
export const wordFor = (status: string, verified: boolean | undefined): string =>
  status === "accepted" && verified === false ? "unverified" : status;

export function Status({
  status,
  reason,
  verified,
}: {
  status: string;
  reason?: string | null;
  verified?: boolean | undefined;
}): VNode {
  const word = wordFor(status, verified);
  return <span class={`status ${toneOf(word)}`}>{reason ? `${word}: ${reason}` : word}</span>;
}

export function Mark({ ok }: { ok: boolean }): VNode {
  return (
    <span class={`mark ${ok ? "good" : "bad"}`} role="img" aria-label={ok ? "passed" : "failed"}>
      {ok ? "✓" : "✗"}
    </span>
  );
}

/** A model's answer. Fenced code gets a fixed-width font, and nothing else of Markdown is read. */
export function Answer({ text }: { text: string }): VNode {
  // What the fences hold comes at the odd places.
  const parts = text.split(/^```\w*\n(.*?)^```$/ms);
  return (
    <>
      {parts.map((part, index) =>
        index % 2 === 1 ? (
          <pre key={index}>{part}</pre>
        ) : (
          <p key={index} class="text">
            {part.trim()}
          </p>
        ),
      )}
    </>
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
