import type { VNode } from "preact";
import type { Finding as FindingData, Proof as ProofData } from "../../journal/events/proof.ts";
import { describeProof, evidenceOf, firstFew, titleOf } from "../../journal/words/proof-words.ts";
import { Mark } from "./parts.tsx";
import { withoutCodes } from "./plain-text.ts";
import { Printed, WorkerSays } from "./texts.tsx";

const TONES = { holds: "good", note: "plain", look: "warning", error: "bad", fails: "bad" };
const MOST_LISTED = 50;
const MOST_FIXED = 5;

/** Beside its lines, a finding does without its own copy of them. */
export function Finding({ finding, withDiff = true }: { finding: FindingData; withDiff?: boolean }): VNode {
  const { tests, failure, diff } = evidenceOf(finding);
  return (
    <div class="finding">
      <p class="text">
        <strong class={TONES[finding.level]}>{withoutCodes(titleOf(finding))}</strong>{" "}
        {withoutCodes(finding.message)}
      </p>
      <WorkerSays text={finding.why} />
      <Printed text={[...tests, ...failure, ...(withDiff ? diff : [])].join("\n")} />
    </div>
  );
}

export function FixedTests({ tests }: { tests: string[] }): VNode | null {
  if (tests.length === 0) return null;
  const rows = tests.map((test, index) => (
    <p key={index}>
      <Mark ok /> {withoutCodes(test)}
    </p>
  ));
  return (
    <div class="fixed">
      <p class="dim">Tests that pass with the change to the code, and not without it</p>
      {rows.slice(0, MOST_FIXED)}
      {rows.length > MOST_FIXED && (
        <details>
          <summary>{rows.length - MOST_FIXED} more</summary>
          {rows.slice(MOST_FIXED)}
        </details>
      )}
    </div>
  );
}

export function Proof({ proof }: { proof: ProofData }): VNode {
  const { command, verdict, findings, fixed, edited, marks } = proof;
  const lists = Object.entries({
    "Edited tests": edited.map(({ test }) => test),
    "Placeholders, and checkers switched off": marks.map(
      ({ file, line, text }) => `${file}:${line}  ${text}`,
    ),
  });
  return (
    <div class="proof" role="group" aria-label="Proof">
      <p>
        Proof by <code>{command}</code> · <strong class={TONES[verdict]}>{describeProof(proof)}</strong>
      </p>
      {findings.map((finding, index) => (
        <Finding key={index} finding={finding} />
      ))}
      <FixedTests tests={fixed} />
      {lists.map(
        ([title, items]) =>
          items.length > 0 && (
            <div key={title}>
              <p class="dim">{title}</p>
              <Printed text={firstFew(items, MOST_LISTED).join("\n")} />
            </div>
          ),
      )}
    </div>
  );
}
