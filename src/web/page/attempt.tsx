// One turn of a worker, and what the gate made of it.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatDuration } from "../../text/format.ts";
import type { AttemptView, CheckView } from "../run-view.ts";
import { Claims } from "./claims.tsx";
import { Facts, Mark, Problem, spent, Status } from "./parts.tsx";
import { withoutCodes } from "./plain-text.ts";
import { Proof } from "./proof.tsx";
import { Folded, Printed } from "./texts.tsx";

export function Check({ run, check }: { run: string; check: CheckView }): VNode {
  const { command, ok, exitCode, expect, tree, output, outputSeq } = check;
  const ending = exitCode === null ? "was stopped" : `exit ${exitCode}`;
  return (
    <div>
      <Mark ok={ok} /> <code>{command}</code>{" "}
      <Facts items={[ending, expect === "fail" && "expected to fail", `tree ${tree.slice(0, 10)}`]} />
      <Printed text={output} />
      {outputSeq !== undefined && <Folded run={run} seq={outputSeq} label="All that it printed" />}
    </div>
  );
}

export function Attempt({
  run,
  attempt,
  isLast,
}: {
  run: string;
  attempt: AttemptView;
  isLast: boolean;
}): VNode {
  const { seq, executor, model, result, faults, checks, proof, claims, usage, elapsedMs, answerSeq } =
    attempt;
  const [toggled, setToggled] = useState<boolean>();
  const open = toggled ?? isLast;
  const reasons = [
    // Those of a check or a proof stand with it.
    ...faults.flatMap(({ reason, message }) =>
      (reason === "checks" && checks.length > 0) || (reason === "tests" && proof) ? [] : message,
    ),
    ...attempt.returned.map((message) => `It came back from its landing. ${message}`),
  ];
  return (
    <details
      class="attempt"
      open={open}
      onToggle={(event) => event.currentTarget.open !== open && setToggled(!open)}
    >
      <summary>
        Attempt {attempt.attempt} <Status status={result} />{" "}
        <Facts items={[executor, model, result !== "running" && formatDuration(elapsedMs), spent(usage)]} />
      </summary>
      <Problem text={withoutCodes(attempt.message ?? "")} tone={result === "failed" ? "bad" : "plain"} />
      {reasons.map((message, index) => (
        <p key={index}>
          <Mark ok={false} /> {withoutCodes(message)}
        </p>
      ))}
      {checks.map((check, index) => (
        <Check key={index} run={run} check={check} />
      ))}
      {proof && <Proof proof={proof} />}
      {open && claims.length > 0 && <Claims run={run} seq={seq} claims={claims} />}
      {answerSeq !== undefined && <Folded run={run} seq={answerSeq} label="The worker's whole answer" />}
    </details>
  );
}
