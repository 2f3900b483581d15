import type { VNode } from "preact";
import type { Finding as FindingData, Proof as ProofData } from "../../journal/events/proof.ts";
import { describeProof, evidenceOf, firstFew, titleOf } from "../../journal/words/proof-words.ts";

const TONES = { holds: "good", note: "dim", look: "warning", error: "bad", fails: "bad" };

function Finding({ finding }: { finding: FindingData }): VNode {
  const { tests, failure, diff } = evidenceOf(finding);
  const evidence = [...tests, ...failure, ...diff];
  return (
    <div>
      <p class="text">
        <strong class={TONES[finding.level]}>{titleOf(finding)}</strong> {finding.message}
      </p>
      {finding.why && <p class="text dim">The worker says: {finding.why}</p>}
      {evidence.length > 0 && <pre>{evidence.join("\n")}</pre>}
    </div>
  );
}

export function Proof({ proof }: { proof: ProofData }): VNode {
  const { command, verdict, findings, fixed, edited, marks } = proof;
  const lists = Object.entries({
    "Fixed by the change": fixed,
    "Edited tests": edited.map(({ test }) => test),
    "Placeholders, and checkers switched off": marks.map(
      ({ file, line, text }) => `${file}:${line}  ${text}`,
    ),
  });
  return (
    <section aria-label="Proof">
      <p>
        Proof by <code>{command}</code> · <strong class={TONES[verdict]}>{describeProof(proof)}</strong>
      </p>
      {findings.map((finding, index) => (
        <Finding key={index} finding={finding} />
      ))}
      {lists.map(
        ([title, items]) =>
          items.length > 0 && (
            <div key={title}>
              <p class="dim">{title}</p>
              <pre>{firstFew(items, 50).join("\n")}</pre>
            </div>
          ),
      )}
    </section>
  );
}
