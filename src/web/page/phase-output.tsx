// All that a phase gave: its answer or what it printed, and its typed data.
import type { VNode } from "preact";
import type { Output } from "../../runtime/records/output.ts";
import type { PhaseView } from "../run-view.ts";
import { useData } from "./hooks.ts";
import { Markdown } from "./markdown.tsx";
import { Problem } from "./parts.tsx";
import { Data, Printed, WorkersWords } from "./texts.tsx";

interface Props {
  run: string;
  kind: PhaseView["kind"];
  /** Of the phase's end. */
  seq: number;
}

export function PhaseOutput({ run, kind, seq }: Props): VNode | null {
  const { data: output, error } = useData<Output>(`/runs/${run}/outputs/${seq}`);
  if (!output) return <Problem text={error} />;
  const { text, data = null } = output;
  if (text === "" && data === null) return null;
  // A command's data is what it printed, read as JSON.
  if (kind === "command") return <Printed text={text} />;

  const content = (
    <>
      {text && <Markdown text={text} />}
      {data !== null && (
        <div role="group" aria-label="Data">
          <Data value={data} />
        </div>
      )}
    </>
  );
  if (kind === "job") {
    return <WorkersWords title="The worker's own words, which no check covers">{content}</WorkersWords>;
  }
  return kind === "script" ? (
    <WorkersWords title="From the workflow, which may repeat a worker's words">{content}</WorkersWords>
  ) : (
    content
  );
}
