import type { VNode } from "preact";
import type { PhaseView, RunView } from "../run-view.ts";
import type { LogLine } from "../watch-run.ts";
import { useAddress } from "./address.ts";
import { Attempt, Check } from "./attempt.tsx";
import { UnsentNotes } from "./change/note-editor.tsx";
import { notesKey } from "./change/notes.ts";
import { ChangeViewer } from "./change/viewer.tsx";
import { Log } from "./log.tsx";
import { Facts, localTime, spent, Status } from "./parts.tsx";
import { PhaseOutput } from "./phase-output.tsx";
import { withoutCodes } from "./plain-text.ts";
import { Proof } from "./proof.tsx";
import { fullName, go, ownRequest, taskAround } from "./run-address.ts";
import { TrustLine } from "./trust.tsx";

const LATEST_LINES = 8;
const DECISIONS = { approve: "Approved", reject: "Rejected", answer: "Answered" };

/** The phase's change, or what one of its attempts changed since the one before. */
function PhaseChange({ view, phase }: { view: RunView; phase: PhaseView }): VNode | null {
  const { key, attempts, changed } = phase;
  const [wanted] = useAddress("attempt");
  const task = taskAround(view, key);
  const notes = notesKey(view.run, task?.key);
  const options = [
    ...(changed.length > 0 ? [{ seq: undefined, label: "The whole phase" }] : []),
    ...attempts.flatMap(({ seq, attempt, result, hasChange }, index) => {
      const label = `Attempt ${attempt} (${result})${index > 0 ? ", compared with the one before" : ""}`;
      return hasChange && (attempts.length > 1 || changed.length === 0) ? { seq, label } : [];
    }),
  ];
  const chosen = options.find(({ seq }) => seq === Number(wanted)) ?? options[0];
  if (!chosen) return null;
  return (
    <>
      {(options.length > 1 || chosen.seq !== undefined) && (
        <label class="chooser">
          <span class="dim">Change of</span>
          <select
            value={chosen.seq ?? ""}
            onChange={(event) => go({ phase: key, attempt: event.currentTarget.value })}
          >
            {options.map(({ seq, label }) => (
              <option key={label + seq} value={seq ?? ""}>
                {label}
              </option>
            ))}
          </select>
        </label>
      )}
      {!(task ? task.request : ownRequest(view)) && <UnsentNotes notes={notes} />}
      <ChangeViewer
        run={view.run}
        phase={key}
        attempt={chosen.seq}
        version={`${phase.outputSeq} ${attempts.at(-1)?.result}`}
        notes={notes}
        inAddress
      />
    </>
  );
}

export function Phase({ view, phase, log }: { view: RunView; phase: PhaseView; log: LogLine[] }): VNode {
  const { run } = view;
  const { key, kind, command, exitCode, outputSeq, attempts, checks, approvals } = phase;
  const latest =
    phase.status === "running" ? log.filter((line) => line.key === key).slice(-LATEST_LINES) : [];
  const isInCard = [ownRequest(view), taskAround(view, key)?.request].some(
    (request) => request?.reason === "approval" && request.shows?.seq === outputSeq,
  );
  return (
    <>
      <section class="card" aria-label="Phase">
        <header>
          <h2>{withoutCodes(fullName(phase))}</h2>
          {phase.awaitsApproval ? (
            <span class="status warning">waiting for approval</span>
          ) : (
            <Status status={phase.status} reason={phase.reason} />
          )}
          <Facts
            items={[
              command ? <code>{command}</code> : kind,
              exitCode !== undefined && `exit ${exitCode}`,
              spent(phase.usage),
              phase.names.join() !== key && <code title="Its key, for commands">{key}</code>,
            ]}
          />
        </header>
        <TrustLine trust={phase.trust} />
        {phase.said && <p class="text dim">{withoutCodes(phase.said)}</p>}
        {phase.message !== attempts.at(-1)?.message && (
          <p class="text dim">{withoutCodes(phase.message ?? "")}</p>
        )}
        {outputSeq !== undefined && !isInCard && <PhaseOutput run={run} kind={kind} seq={outputSeq} />}
        {checks.map((check, index) => (
          <Check key={index} run={run} check={check} />
        ))}
        {kind !== "job" && phase.proof && <Proof proof={phase.proof} />}
        {approvals.map(({ decision, by, at, text }) => (
          <p key={at} class="text dim">
            {(kind === "job" || kind === "land") && decision === "reject" ? "Sent back" : DECISIONS[decision]}{" "}
            by {by === "person" ? "a person" : by}, {localTime(at)}
            {text && `: ${withoutCodes(text)}`}
          </p>
        ))}
        {attempts.map((attempt) => (
          <Attempt key={attempt.seq} run={run} attempt={attempt} isLast={attempt === attempts.at(-1)} />
        ))}
      </section>
      {latest.length > 0 && <Log lines={latest} phases={[phase]} />}
      <PhaseChange view={view} phase={phase} />
    </>
  );
}
