// Multi-line editing with the keys of readline, and a history.
import type { Key } from "../screen/keys.ts";
import { rowAway } from "./layout.ts";
import * as text from "./text.ts";

const MOVES: Record<string, text.CursorMove> = {
  left: text.left,
  "ctrl+b": text.left,
  right: text.right,
  "ctrl+f": text.right,
  "alt+b": text.wordLeft,
  "alt+left": text.wordLeft,
  "ctrl+left": text.wordLeft,
  "alt+f": text.wordRight,
  "alt+right": text.wordRight,
  "ctrl+right": text.wordRight,
  home: text.lineStart,
  "ctrl+a": text.lineStart,
  end: text.lineEnd,
  "ctrl+e": text.lineEnd,
};

const DELETIONS: Record<string, text.CursorMove> = {
  backspace: text.left,
  delete: text.right,
  "ctrl+d": text.right,
};

/** Deletions that Ctrl-Y brings back. At the edge of a line they take its break. */
const CUTS: Record<string, text.CursorMove> = {
  "ctrl+w": text.blankLeft,
  "alt+backspace": text.wordLeft,
  "alt+d": text.wordRight,
  "ctrl+u": (draft) => Math.min(text.lineStart(draft), text.left(draft)),
  "ctrl+k": (draft) => Math.max(text.lineEnd(draft), text.right(draft)),
};

const STEPS: Record<string, 1 | -1> = { up: -1, "ctrl+p": -1, down: 1, "ctrl+n": 1 };

export class Editor {
  draft = text.draftOf("");
  /** Earlier entries, and last the new one. Edits to them last until the next is sent. */
  #entries: string[];
  #entry: number;
  #history: string[];
  #cut = "";

  constructor(history: readonly string[] = []) {
    this.#history = [...history];
    this.#entries = [...history, ""];
    this.#entry = history.length;
  }

  /** An earlier entry is shown, as it was sent. */
  get recalling(): boolean {
    return this.#history[this.#entry] === this.draft.text;
  }

  /** Returns the text when the key sends it. */
  press({ name, text: typed }: Key, width: number): string | undefined {
    const { draft } = this;
    const [move, deletion, cut, step] = [MOVES[name], DELETIONS[name], CUTS[name], STEPS[name]];
    if (move) this.draft = { ...draft, cursor: move(draft) };
    else if (deletion) this.replace(deletion(draft), "");
    else if (cut) {
      const to = cut(draft);
      this.#cut = draft.text.slice(Math.min(to, draft.cursor), Math.max(to, draft.cursor)) || this.#cut;
      this.replace(to, "");
    } else if (step) this.#step(step, width);
    else if (name === "ctrl+y") this.replace(draft.cursor, this.#cut);
    // Node calls Ctrl-J `enter`, and the Enter key `return`.
    else if (name === "enter" || name === "alt+return") this.replace(draft.cursor, "\n");
    else if (name !== "return") this.replace(draft.cursor, typed);
    else if (draft.text[draft.cursor - 1] === "\\") this.replace(draft.cursor - 1, "\n");
    else return this.take();
    return undefined;
  }

  replace(to: number, insertion: string): void {
    this.draft = text.replaced(this.draft, to, insertion);
  }

  /** Empties the editor into its history. */
  take(): string {
    const taken = this.draft.text;
    if (taken.trim() !== "" && taken !== this.#history.at(-1)) this.#history.push(taken);
    this.#entries = [...this.#history, ""];
    this.#entry = this.#history.length;
    this.draft = text.draftOf("");
    return taken;
  }

  #step(step: 1 | -1, width: number): void {
    const browsing = this.recalling && this.draft.cursor === this.draft.text.length;
    const cursor = browsing ? undefined : rowAway(this.draft, width, step);
    const entry = this.#entries[this.#entry + step];
    if (cursor !== undefined) this.draft = { ...this.draft, cursor };
    else if (entry !== undefined) {
      this.#entries[this.#entry] = this.draft.text;
      this.#entry += step;
      this.draft = text.draftOf(entry);
    }
  }
}
