// A text with a cursor, and the places that the cursor can move to. It never rests inside a character.
export interface Draft {
  text: string;
  cursor: number;
}

export const draftOf = (text: string): Draft => ({ text, cursor: text.length });

let segmenter: Intl.Segmenter | undefined;

/** What a person sees as single characters. */
export const graphemes = (text: string): string[] =>
  Array.from((segmenter ??= new Intl.Segmenter()).segment(text), ({ segment }) => segment);

/** Far enough to hold any one character or word, and near enough that a key costs the same in a long text. */
const REACH = 256;

const before = ({ text, cursor }: Draft): string => text.slice(Math.max(0, cursor - REACH), cursor);
const after = ({ text, cursor }: Draft): string => text.slice(cursor, cursor + REACH);

export type CursorMove = (draft: Draft) => number;

const back =
  (pattern: RegExp): CursorMove =>
  (draft) =>
    draft.cursor - (pattern.exec(before(draft))?.[0].length ?? 0);

export const left: CursorMove = (draft) => draft.cursor - (graphemes(before(draft)).at(-1)?.length ?? 0);
export const right: CursorMove = (draft) => draft.cursor + (graphemes(after(draft))[0]?.length ?? 0);
export const wordLeft = back(/[\p{L}\p{M}\p{N}]*[^\p{L}\p{M}\p{N}]*$/u);
export const blankLeft = back(/\S*\s*$/);
export const wordRight: CursorMove = (draft) =>
  draft.cursor + (/^[^\p{L}\p{M}\p{N}]*[\p{L}\p{M}\p{N}]*/u.exec(after(draft))?.[0].length ?? 0);

export const lineStart: CursorMove = ({ text, cursor }) =>
  cursor === 0 ? 0 : text.lastIndexOf("\n", cursor - 1) + 1;
export const lineEnd: CursorMove = ({ text, cursor }) => {
  const end = text.indexOf("\n", cursor);
  return end === -1 ? text.length : end;
};

/** Replaces what lies between the cursor and `to`. */
export function replaced({ text, cursor }: Draft, to: number, insertion: string): Draft {
  const head = text.slice(0, Math.min(cursor, to)) + insertion;
  return { text: head + text.slice(Math.max(cursor, to)), cursor: head.length };
}
