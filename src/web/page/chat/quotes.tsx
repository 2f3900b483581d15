// A turn's statements, each with the lines that the worker quoted for it.
import type { VNode } from "preact";
import type { Quote } from "../../../runtime/records/quote.ts";
import { count } from "../../../text/format.ts";
import type { AttemptView } from "../../run-view.ts";
import { isFalse, QuoteLine } from "../claims.tsx";
import { Printed } from "../texts.tsx";

const MOST_SHOWN = 4;

function List({ quotes }: { quotes: Quote[] }): VNode {
  return (
    <ul class="quotes">
      {quotes.map((quote, index) => (
        <li key={index}>
          <QuoteLine quote={quote} />
          <Printed text={quote.quote ?? ""} />
        </li>
      ))}
    </ul>
  );
}

/** Only true quotes are ever folded away. */
export function Quotes({ quotes }: { quotes: Quote[] }): VNode | null {
  if (quotes.length === 0) return null;
  const holding = quotes.filter((quote) => !isFalse(quote));
  const folded = holding.slice(MOST_SHOWN);
  return (
    <div role="group" aria-label="Quotes">
      <List quotes={[...quotes.filter(isFalse), ...holding.slice(0, MOST_SHOWN)]} />
      {folded.length > 0 && (
        <details class="folded">
          <summary>{count(folded.length, "more quote")}</summary>
          <List quotes={folded} />
        </details>
      )}
    </div>
  );
}

/** A worker can pass by dropping a false quote and keeping its sentence, so the quote stays in sight. */
export function Withdrawn({ attempts }: { attempts: AttemptView[] }): VNode | null {
  const last = attempts.at(-1)?.claims ?? [];
  const isKept = ({ place, quote }: Quote): boolean =>
    last.some((it) => (quote === undefined ? it.place === place : it.quote === quote));
  const caught = attempts
    .slice(0, -1)
    .flatMap(({ claims }) => claims.filter((it) => isFalse(it) && !isKept(it)));
  const quotes = [...new Map(caught.map((it) => [`${it.place} ${it.quote}`, it])).values()];
  if (quotes.length === 0) return null;
  return (
    <div class="withdrawn warning" role="group" aria-label="Caught as false">
      <p>
        <strong>Caught as false in an earlier attempt.</strong> The answer may still rest on it.
      </p>
      <List quotes={quotes} />
    </div>
  );
}
