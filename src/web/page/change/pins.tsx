// What the proof and the worker's quotes say about a file, or about the line above.
import type { VNode } from "preact";
import type { Pin } from "../../../runtime/review/pins.ts";
import { QuoteLine } from "../claims.tsx";
import { Finding, FixedTests } from "../proof.tsx";

/** Whether the list of files should point to it. */
export function needsReading(pin: Pin): boolean {
  if (pin.kind === "finding") return pin.finding.level !== "note";
  if (pin.kind === "quote") return pin.quote.status === "FAIL" && !pin.quote.correctedTo;
  return pin.kind !== "fixed";
}

function drawPin(pin: Pin): VNode | undefined {
  switch (pin.kind) {
    case "finding":
      return <Finding finding={pin.finding} withDiff={!pin.place} />;
    case "quote":
      return <QuoteLine quote={pin.quote} />;
    case "edited":
      return (
        <p>
          <span class="status warning">edited test</span> {pin.test}
        </p>
      );
    case "mark":
      return (
        <p>
          <span class="status warning">mark</span> This line leaves a placeholder, or switches a checker off.
        </p>
      );
    default:
      return undefined;
  }
}

export function Pins({ pins }: { pins: Pin[] }): VNode | null {
  if (pins.length === 0) return null;
  return (
    <div class="pins">
      <FixedTests tests={pins.flatMap((pin) => (pin.kind === "fixed" ? pin.test : []))} />
      {pins.map(drawPin)}
    </div>
  );
}
