// An attempt's quotes, and beside them the file that the chosen one cites, as it was then.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CitedSource } from "../../runtime/records/cited-source.ts";
import type { Quote } from "../../runtime/records/quote.ts";
import { useData } from "./hooks.ts";
import { Problem } from "./parts.tsx";
import { withoutCodes } from "./plain-text.ts";
import { Printed, WorkerSays } from "./texts.tsx";

export const isFalse = ({ status, correctedTo }: Quote): boolean => status === "FAIL" && !correctedTo;

function verdictOn(quote: Quote): { tone: string; words: string } {
  const isAbsence = quote.quote === undefined;
  if (isFalse(quote)) return { tone: "bad", words: `✗ ${quote.code ?? "false"}` };
  if (quote.correctedTo) return { tone: "plain", words: `quote corrected to ${quote.correctedTo}` };
  return { tone: "good", words: isAbsence ? "✓ not found, as claimed" : "✓ quote matches" };
}

/** The verdict stands with the quote's place. The worker's sentence, which nobody checked, stands apart. */
export function QuoteLine({ quote }: { quote: Quote }): VNode {
  const { tone, words } = verdictOn(quote);
  return (
    <span class="quote">
      <span class={`status ${tone}`}>{words}</span> <code>{withoutCodes(quote.place)}</code>
      <WorkerSays text={quote.point} />
    </span>
  );
}

function Source({ path, quote }: { path: string; quote: Quote }): VNode {
  const { data, error } = useData<CitedSource>(path);
  const tones = quote.correctedTo
    ? { cited: undefined, found: "good" }
    : { cited: isFalse(quote) ? "bad" : "good", found: "warning" };
  if (!data) return <Problem text={error} />;
  if ("problem" in data) return <p class="dim">{quote.error ?? data.problem}</p>;
  return (
    <figure class="code" aria-label="Source">
      <figcaption>
        <code>{data.file}</code> <span class="dim">as it was when this was checked</span>
      </figcaption>
      <div class="lines" tabIndex={0}>
        {data.lines.map(({ number, text, mark }, index) => {
          const afterGap = number > (data.lines[index - 1]?.number ?? number) + 1;
          const tone = mark && tones[mark];
          return (
            <div key={number} class={`${tone ?? ""} ${afterGap ? "gap" : ""}`}>
              <i>{number}</i>
              {tone ? <mark>{withoutCodes(text)}</mark> : withoutCodes(text)}
            </div>
          );
        })}
      </div>
    </figure>
  );
}

/** `seq` is that of the attempt. */
export function Claims({ run, seq, claims }: { run: string; seq: number; claims: Quote[] }): VNode {
  const [chosen, setChosen] = useState(Math.max(0, claims.findIndex(isFalse)));
  const quote = claims[chosen];
  return (
    <div class="claims">
      <div class="list">
        {claims.map((each, index) => (
          <button key={index} type="button" aria-pressed={index === chosen} onClick={() => setChosen(index)}>
            <QuoteLine quote={each} />
          </button>
        ))}
      </div>
      <div class="evidence">
        {quote && <Source path={`/runs/${run}/attempts/${seq}/claims/${chosen}/source`} quote={quote} />}
        {quote && isFalse(quote) && quote.quote && (
          <figure class="code">
            <figcaption class="dim">What the worker quoted</figcaption>
            <Printed text={quote.quote} />
          </figure>
        )}
      </div>
    </div>
  );
}
