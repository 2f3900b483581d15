// A person's notes on lines. The browser keeps them until they are sent with a decision.
import { shownPath } from "../plain-text.ts";
import { readDraft, useFromDrafts, writeDraft } from "../use-draft.ts";

const LONGEST_CODE = 300;

export interface Note {
  path: string;
  /** The version of the file whose lines it counts. */
  blob: string;
  side: "old" | "new";
  line: number;
  /** The line itself, by which a worker finds the place if it has moved. */
  code: string;
  text: string;
}

/** Each task has its own notes, since each has its own worker. */
export const notesKey = (run: string, task?: string): string => `${run}/notes/${task ?? ""}`;

export const idOf = ({ path, blob, side, line }: Omit<Note, "text">): string =>
  `note-${blob}-${side}-${line}-${path}`;

const readNotes = (key: string | undefined): Note[] => JSON.parse((key && readDraft(key)) || "[]") as Note[];

export function changeNotes(key: string, change: (notes: Note[]) => Note[]): void {
  const notes = change(readNotes(key));
  writeDraft(key, notes.length > 0 ? JSON.stringify(notes) : "");
}

/** Opens the line's note, and gives it the focus. */
export function addNote(key: string, place: Omit<Note, "text">): void {
  const note = { ...place, code: place.code.trim().slice(0, LONGEST_CODE).toWellFormed(), text: "" };
  changeNotes(key, (notes) => (notes.some((each) => idOf(each) === idOf(note)) ? notes : [...notes, note]));
  setTimeout(() => document.getElementById(idOf(note))?.focus());
}

export function useNotes<Selected>(key: string | undefined, select: (notes: Note[]) => Selected): Selected {
  return useFromDrafts(() => select(readNotes(key)));
}

export const written = (notes: Note[]): Note[] => notes.filter(({ text }) => text.trim() !== "");

export const placeOf = ({ path, side, line }: Note): string =>
  `${shownPath(path)}:${line}${side === "old" ? " (a line that the change removes)" : ""}`;

/** The notes as a worker gets them. */
export const describeNotes = (notes: readonly Note[]): string =>
  notes.map((note) => `${placeOf(note)}\n> ${note.code}\n${note.text.trim()}`).join("\n\n");
