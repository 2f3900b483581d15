// A request with all that there is to know before deciding on it.
import type { VNode } from "preact";
import type { ChangedFile } from "../../runtime/review/files.ts";
import { count, formatList } from "../../text/format.ts";
import type { RequestView } from "../request-view.ts";
import type { RunView } from "../run-view.ts";
import { Decision } from "./decision.tsx";
import { useData } from "./hooks.ts";
import { Markdown } from "./markdown.tsx";
import { Problem } from "./parts.tsx";
import { PhaseOutput } from "./phase-output.tsx";
import { shownPath, withoutCodes } from "./plain-text.ts";
import { Proof } from "./proof.tsx";
import { WHOLE } from "./run-address.ts";
import { OpenPoints, TrustLine } from "./trust.tsx";

interface Props {
  view: RunView;
  request: RequestView;
  /** Absent where the change stands right below. */
  showChange?: (key: string) => void;
}

function ChangeLink({ view, request, showChange }: Required<Props>): VNode | null {
  const { change, seq } = request;
  const query = new URLSearchParams(change === undefined ? {} : { phase: change });
  const { data } = useData<{ files: ChangedFile[] }>(`/runs/${view.run}/change?${query}`, seq);
  if (!data?.files.length) return null;
  return (
    <p>
      <button type="button" class="link" onClick={() => showChange(change ?? WHOLE)}>
        Read the change to {count(data.files.length, "file")}
      </button>{" "}
      <span class="dim">{formatList(data.files.map(({ path }) => shownPath(path)))}</span>
    </p>
  );
}

function Work({ view, request, showChange }: Props): VNode {
  const { task, refusal, trust, proof, shows } = request;
  const isInProof = ({ kind, message }: (typeof trust.open)[number]): boolean =>
    kind === "finding" && (proof?.findings.some((it) => it.message.startsWith(message)) ?? false);
  return (
    <>
      <Problem text={refusal} tone="warning" />
      <TrustLine trust={trust} of={task === undefined ? "The run so far:" : "This task:"} />
      <OpenPoints trust={trust} phases={view.phases} without={isInProof} />
      {proof && <Proof proof={proof} />}
      {shows && <PhaseOutput run={view.run} {...shows} />}
      {showChange && <ChangeLink {...{ view, request, showChange }} />}
    </>
  );
}

export function DecisionCard(props: Props): VNode {
  const { view, request } = props;
  const name = withoutCodes(request.name);
  const isQuestion = request.reason === "question";
  return (
    <section class="card decision warning" aria-label={`Decision on ${name}`}>
      <h2>
        {name} {isQuestion ? "asks" : "is waiting for approval"}
      </h2>
      {isQuestion ? <Markdown text={request.text} /> : <Work {...props} />}
      <Decision key={request.seq} run={view.run} request={request} live={view.status === "running"} />
    </section>
  );
}
