import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { count } from "../../text/format.ts";
import type { PhaseView } from "../run-view.ts";
import type { LogLine } from "../watch-run.ts";
import { withoutCodes } from "./plain-text.ts";
import { fullName } from "./run-address.ts";

const MOST_LINES = 3000;
const NEAR_THE_END_PX = 40;
const MARKS = { heading: "▸", good: "✓", bad: "✗", warning: "!", plain: "", quiet: "" };
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

interface Props {
  lines: LogLine[];
  phases: readonly PhaseView[];
  /** It keeps its last line in sight, unless the person has scrolled up. */
  follows?: boolean;
}

export function Log({ lines, phases, follows = false }: Props): VNode {
  const box = useRef<HTMLElement>(null);
  const isAtEnd = useRef(follows);
  useLayoutEffect(() => {
    if (isAtEnd.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [lines.length]);

  const names = new Map(phases.map((phase) => [phase.key, withoutCodes(fullName(phase))]));
  const skipped = Math.max(0, lines.length - MOST_LINES);
  return (
    <section
      ref={box}
      class="card log"
      aria-label="Log"
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        isAtEnd.current = scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX;
      }}
    >
      {skipped > 0 && <p class="dim">harness-agent logs prints the {count(skipped, "line")} before these.</p>}
      {lines.slice(skipped).map(({ ts, key = "", tone, text, detail }, index) => {
        const name = names.get(key) ?? key;
        const namesItself = text.startsWith(key);
        const words = namesItself ? name + text.slice(key.length) : text;
        return (
          <div key={skipped + index}>
            <time class="dim">{clock.format(new Date(ts))}</time>
            <span class={`mark ${tone}`}>{MARKS[tone]}</span>
            <span>
              {!namesItself && <span class="dim">{name}: </span>}
              {tone === "heading" ? <strong>{words}</strong> : words}
              {detail && <span class="detail dim">{detail}</span>}
            </span>
          </div>
        );
      })}
    </section>
  );
}
