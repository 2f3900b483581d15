// The account of trust, in the words that every other view has too.
import type { VNode } from "preact";
import type { OpenPoint, Trust } from "../../journal/events/trust.ts";
import { titleOfPoint, trustDetail } from "../../journal/words/trust-words.ts";
import type { PhaseView } from "../run-view.ts";
import { TrustBadge } from "./parts.tsx";
import { withoutCodes } from "./plain-text.ts";
import { nameOfKey } from "./run-address.ts";
import { WorkerSays } from "./texts.tsx";

export function TrustLine({ trust, of }: { trust: Trust; of?: string }): VNode | null {
  if (trust.level === "none") return null;
  return (
    <p class="trust">
      {of && <span class="dim">{of} </span>}
      <TrustBadge trust={trust} /> {trustDetail(trust)}
    </p>
  );
}

interface Props {
  trust: Trust;
  phases: readonly PhaseView[];
  /** Those that stand nearby in full. */
  without?: (point: OpenPoint) => boolean;
}

/** What a person must still read. */
export function OpenPoints({ trust: { open, openCount }, phases, without }: Props): VNode | null {
  const points = open.filter((point) => !without?.(point));
  if (points.length === 0) return null;
  return (
    <ul class="open-points" aria-label="To read">
      {points.map((point, index) => (
        <li key={index} class="text">
          <strong>{withoutCodes(titleOfPoint({ ...point, phase: nameOfKey(phases, point.phase) }))}</strong>{" "}
          {withoutCodes(point.message)}
          <WorkerSays text={point.kind === "finding" ? point.why : undefined} />
        </li>
      ))}
      {openCount > open.length && <li>and {openCount - open.length} more</li>}
    </ul>
  );
}
