import type { VNode } from "preact";
import { changeNotes, describeNotes, idOf, type Note, placeOf, useNotes, written } from "./notes.ts";

const remove = (notes: string, id: string): void =>
  changeNotes(notes, (all) => all.filter((note) => idOf(note) !== id));

/** What is typed is kept at once, so there is nothing to save. */
export function NoteEditor({ notes, id }: { notes: string; id: string }): VNode | null {
  const note = useNotes(notes, (all) => all.find((each) => idOf(each) === id));
  if (!note) return null;

  function backToLine(from: Element): void {
    const row = from.closest("tr")?.previousElementSibling;
    [...(row?.querySelectorAll<HTMLElement>(".diff-gutter button") ?? [])].at(-1)?.focus();
  }
  return (
    <div class="note composer">
      <textarea
        id={id}
        rows={2}
        aria-label={`Your note on ${placeOf(note)}`}
        placeholder="Your note on this line"
        value={note.text}
        onInput={({ currentTarget: { value: text } }) =>
          changeNotes(notes, (all) => all.map((each) => (idOf(each) === id ? { ...each, text } : each)))
        }
        onKeyDown={({ key, currentTarget }) => {
          if (key !== "Escape") return;
          backToLine(currentTarget);
          if (note.text.trim() === "") remove(notes, id);
        }}
      />
      <button
        type="button"
        class="action"
        onClick={({ currentTarget }) => {
          backToLine(currentTarget);
          remove(notes, id);
        }}
      >
        Remove note
      </button>
    </div>
  );
}

/** Every note that would be sent, whichever file or attempt it was written on. */
export function NoteList({ notes, list }: { notes: string; list: Note[] }): VNode {
  return (
    <ul class="note-list">
      {list.map((note) => (
        <li key={idOf(note)}>
          <code>{placeOf(note)}</code> <span class="text">{note.text}</span>{" "}
          <button
            type="button"
            class="link"
            aria-label={`Remove the note on ${placeOf(note)}`}
            onClick={() => remove(notes, idOf(note))}
          >
            Remove
          </button>
        </li>
      ))}
    </ul>
  );
}

/** Notes on work that no worker can be sent back to. */
export function UnsentNotes({ notes }: { notes: string }): VNode | null {
  const list = useNotes(notes, written);
  if (list.length === 0) return null;
  return (
    <section class="card" aria-label="Your notes">
      <p>This work waits for no decision, so no worker gets these notes. Copy them into a new task.</p>
      <NoteList notes={notes} list={list} />
      <button
        type="button"
        class="action"
        onClick={() => void navigator.clipboard.writeText(describeNotes(list))}
      >
        Copy the notes
      </button>
    </section>
  );
}
