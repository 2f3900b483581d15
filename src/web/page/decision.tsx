// Approving, sending back or answering a paused run or task.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../text/format.ts";
import type { RequestView } from "../request-view.ts";
import { request as post } from "./api.ts";
import { NoteList } from "./change/note-editor.tsx";
import { changeNotes, describeNotes, notesKey, useNotes, written } from "./change/notes.ts";
import { Problem } from "./parts.tsx";
import { useDraft } from "./use-draft.ts";

interface Props {
  run: string;
  request: RequestView;
  /** A process still has the run, and takes the answer itself. */
  live: boolean;
}

/** Give it the request's `seq` as its `key`. */
export function Decision({ run, request, live }: Props): VNode {
  const { seq, key, task, reason, choices } = request;
  // By the phase, since an approval that is refused comes back as a new request.
  const [comment, setComment] = useDraft(`${run}/decision/${key}`);
  const keyOfNotes = notesKey(run, task);
  const notes = useNotes(keyOfNotes, written);
  const [sent, setSent] = useState<{ error?: string }>();
  const text = [comment.trim(), describeNotes(notes)].filter(Boolean).join("\n\n");
  if (live) {
    return <p class="dim">The run is still live. Answer where it was started, or here once it has paused.</p>;
  }

  async function decide(decision: "approve" | "reject" | "answer"): Promise<void> {
    setSent({});
    const isApproval = decision === "approve";
    await post(`/runs/${run}/decision`, { request: seq, decision, text: isApproval ? comment : text });
    setComment("");
    if (!isApproval) changeNotes(keyOfNotes, () => []);
  }

  const button = (label: string, decision: Parameters<typeof decide>[0]): VNode => (
    <button
      type="button"
      class={decision === "reject" ? "action" : "action primary"}
      disabled={(sent !== undefined && !sent.error) || (decision !== "approve" && text === "")}
      onClick={() => void decide(decision).catch(({ message }: Error) => setSent({ error: message }))}
    >
      {label}
    </button>
  );

  const isQuestion = reason === "question";
  const { approve, reject } = choices;
  const label = isQuestion ? "Your answer" : "Your comment";
  return (
    <div class="deciding">
      {notes.length > 0 && (
        <div>
          <p>
            {isQuestion ? "Answer" : reject.label} also sends {count(notes.length, "note")} on lines.
            {!isQuestion && " Approve sends none."}
          </p>
          <NoteList notes={keyOfNotes} list={notes} />
        </div>
      )}
      <div class="composer">
        <textarea
          rows={2}
          aria-label={label}
          placeholder={
            isQuestion ? label : "Your comment. For a note on a line, choose its number in the change."
          }
          value={comment}
          onInput={(event) => setComment(event.currentTarget.value)}
        />
        {isQuestion ? button("Answer", "answer") : button(reject.label, "reject")}
        {!isQuestion && button(approve.label, "approve")}
      </div>
      {!isQuestion && (
        <p class="effects dim">
          {[reject, approve].map((choice) => (
            <span key={choice.label}>
              <strong>{choice.label}:</strong> {choice.effect}
            </span>
          ))}
        </p>
      )}
      <Problem text={sent?.error} />
    </div>
  );
}
