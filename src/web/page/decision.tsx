// Approving, sending back or answering a paused run.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RunView } from "../run-view.ts";
import { request as post } from "./api.ts";
import { Problem } from "./parts.tsx";

interface Props {
  run: string;
  request: NonNullable<RunView["request"]>;
  /** The phase or the task that waits. */
  name: string;
  /** Only a job can be sent back. A no to any other phase fails the run. */
  isJob: boolean;
  /** A process still has the run, and takes the answer itself. */
  elsewhere: boolean;
}

export function Decision({ run, request, name, isJob, elsewhere }: Props): VNode {
  const [text, setText] = useState("");
  const [sent, setSent] = useState<{ error?: string }>();
  const isQuestion = request.reason === "question";

  function button(label: string, decision: "approve" | "reject" | "answer"): VNode {
    const decide = (): void => {
      setSent({});
      post(`/runs/${run}/decision`, { request: request.seq, decision, text }).catch(({ message }: Error) =>
        setSent({ error: message }),
      );
    };
    const disabled = (sent !== undefined && !sent.error) || (decision !== "approve" && text.trim() === "");
    return (
      <button
        type="button"
        class={decision === "reject" ? "action" : "action primary"}
        disabled={disabled}
        onClick={decide}
      >
        {label}
      </button>
    );
  }

  const no = isJob
    ? { label: "Send back", hint: "What should change, if you send it back" }
    : { label: "Reject", hint: "Why, if you reject it and so end the run" };
  const label = isQuestion ? "Your answer" : no.hint;
  return (
    <section class="card decision warning" aria-label="Decision">
      <h2>
        {name} {isQuestion ? "asks" : "is waiting for approval"}
      </h2>
      {isQuestion && <p class="text">{request.text}</p>}
      {elsewhere ? (
        <p class="dim">The run is still live. Answer where it was started, or here once it has paused.</p>
      ) : (
        <div class="composer">
          <textarea
            rows={1}
            aria-label={label}
            placeholder={label}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
          {isQuestion ? button("Answer", "answer") : button(no.label, "reject")}
          {!isQuestion && button("Approve", "approve")}
        </div>
      )}
      <Problem text={sent?.error} />
    </section>
  );
}
