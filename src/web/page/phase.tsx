import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatDuration } from "../../text/format.ts";
import type { AttemptView, CheckView, PhaseView } from "../run-view.ts";
import type { LogLine } from "../watch-run.ts";
import { ChangeViewer } from "./change/viewer.tsx";
import { Claims } from "./claims.tsx";
import { Log } from "./log.tsx";
import { Answer, Facts, localTime, Mark, Problem, spent, Status } from "./parts.tsx";
import { Proof } from "./proof.tsx";

const LATEST_LINES = 8;
const DECISIONS = { approve: "Approved", reject: "Rejected", answer: "Answered" };

function Check({ command, ok, exitCode, expect, tree, output }: CheckView): VNode {
  const ending = exitCode === null ? "was stopped" : `exit ${exitCode}`;
  return (
    <div>
      <Mark ok={ok} /> <code>{command}</code>{" "}
      <Facts items={[ending, expect === "fail" && "expected to fail", `tree ${tree.slice(0, 10)}`]} />
      {output && <pre>{output}</pre>}
    </div>
  );
}

function Attempt({ run, attempt, isLast }: { run: string; attempt: AttemptView; isLast: boolean }): VNode {
  const { seq, executor, model, result, faults, checks, proof, claims, message, usage, elapsedMs } = attempt;
  const [toggled, setToggled] = useState<boolean>();
  const open = toggled ?? isLast;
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
      <Problem text={message} tone={result === "failed" ? "bad" : "plain"} />
      {faults
        .filter(({ reason }) => reason !== "checks" && reason !== "tests")
        .map((fault, index) => (
          <p key={index}>
            <Mark ok={false} /> {fault.message}
          </p>
        ))}
      {checks.map((check, index) => (
        <Check key={index} {...check} />
      ))}
      {proof && <Proof proof={proof} />}
      {open && claims.length > 0 && <Claims run={run} seq={seq} claims={claims} />}
    </details>
  );
}

export function Phase({ run, phase, log }: { run: string; phase: PhaseView; log: LogLine[] }): VNode {
  const { key, kind, command, exitCode, output, attempts, checks, approvals, changed } = phase;
  const latest =
    phase.status === "running" ? log.filter((line) => line.key === key).slice(-LATEST_LINES) : [];
  return (
    <>
      <section class="card" aria-label="Phase">
        <header>
          <h2>{key}</h2>
          <Status status={phase.status} reason={phase.reason} verified={phase.verified} />
          <Facts
            items={[
              command ? <code>{command}</code> : kind,
              exitCode !== undefined && `exit ${exitCode}`,
              spent(phase.usage),
            ]}
          />
        </header>
        {phase.said && <p class="text dim">{phase.said}</p>}
        {phase.message !== attempts.at(-1)?.message && <p class="text dim">{phase.message}</p>}
        {output && (kind === "job" ? <Answer text={output} /> : <pre>{output}</pre>)}
        {checks.map((check, index) => (
          <Check key={index} {...check} />
        ))}
        {approvals.map(({ decision, by, at, text }) => (
          <p key={at} class="text dim">
            {kind === "job" && decision === "reject" ? "Sent back" : DECISIONS[decision]} by{" "}
            {by === "person" ? "a person" : by}, {localTime(at)}
            {text && `: ${text}`}
          </p>
        ))}
        {attempts.map((attempt) => (
          <Attempt key={attempt.seq} run={run} attempt={attempt} isLast={attempt === attempts.at(-1)} />
        ))}
      </section>
      {latest.length > 0 && <Log lines={latest} />}
      {changed.length > 0 && <ChangeViewer run={run} phase={key} version={phase.after} />}
    </>
  );
}
