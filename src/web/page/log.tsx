import type { VNode } from "preact";
import { count } from "../../text/format.ts";
import type { LogLine } from "../watch-run.ts";

const MOST_LINES = 3000;
const MARKS = { heading: "▸", good: "✓", bad: "✗", warning: "!", plain: "", quiet: "" };
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

export function Log({ lines }: { lines: LogLine[] }): VNode {
  const skipped = Math.max(0, lines.length - MOST_LINES);
  return (
    <section class="card log" aria-label="Log">
      {skipped > 0 && <p class="dim">harness-agent logs prints the {count(skipped, "line")} before these.</p>}
      {lines.slice(skipped).map(({ ts, key, tone, text, detail }, index) => (
        <div key={skipped + index}>
          <time class="dim">{clock.format(new Date(ts))}</time>
          <span class={`mark ${tone}`}>{MARKS[tone]}</span>
          <span>
            {key && !text.startsWith(key) && <span class="dim">{key}: </span>}
            {tone === "heading" ? <strong>{text}</strong> : text}
            {detail && <span class="detail dim">{detail}</span>}
          </span>
        </div>
      ))}
    </section>
  );
}
