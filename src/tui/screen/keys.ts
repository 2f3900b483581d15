// The keyboard. Ink's own input hook splits a paste and joins a burst of keys, so Node's decoder is used.
import { emitKeypressEvents, type Interface, type Key as Keypress } from "node:readline";
import { printable } from "../../text/text.ts";

/** `name` is `text`, `paste`, or a key with its modifiers, such as `return`, `ctrl+a` or `alt+left`. */
export interface Key {
  name: string;
  text: string;
}

/** How long a lone Escape waits to become the start of a sequence. */
const ESCAPE_MS = 50;
const PASTE_END = "\u001B[201~";
/** Enter with a modifier, in the two encodings that terminals have for it. */
const MODIFIED_ENTER = /^\[(13;\du|27;\d;13~)$/;

function keyOf({ sequence = "", name, ctrl, meta }: Keypress): Key {
  if (MODIFIED_ENTER.test(sequence.slice(1))) return { name: "alt+return", text: "" };
  if (!/\p{Cc}/u.test(sequence)) return { name: "text", text: printable(sequence) };
  if (name === "escape") return { name, text: "" };
  return { name: `${ctrl ? "ctrl+" : ""}${meta ? "alt+" : ""}${name}`, text: "" };
}

/** Takes the keyboard until the returned function is called. A paste is one key, however it is chunked. */
export function readKeys(onKey: (key: Key) => void): () => void {
  const { stdin, stderr } = process;
  let pasted: string[] | undefined;
  /** Node gives up on a sequence of three numbers after the second. */
  let unfinished = "";

  function listener(_text: unknown, press: Keypress): void {
    const { sequence = "" } = press;
    if (pasted) {
      pasted.push(sequence);
      if (!sequence.endsWith("~") || !pasted.slice(-PASTE_END.length).join("").endsWith(PASTE_END)) return;
      const text = pasted.join("").slice(0, -PASTE_END.length);
      pasted = undefined;
      onKey({ name: "paste", text: printable(text.replace(/\r\n?/g, "\n")) });
    } else if (press.name === "paste-start") pasted = [];
    else {
      const whole = unfinished + sequence;
      unfinished = /^\[27;\d;\d*$/.test(whole.slice(1)) ? whole : "";
      if (!unfinished) onKey(keyOf({ ...press, sequence: whole }));
    }
  }

  // A terminal that has been closed refuses to leave raw mode. The hangup signal ends the work.
  if (stdin.listenerCount("error") === 0) stdin.on("error", () => {});
  emitKeypressEvents(stdin, { escapeCodeTimeout: ESCAPE_MS } as unknown as Interface);
  stdin.setRawMode(true).on("keypress", listener).resume();
  stderr.write("\u001B[?2004h");
  return () => {
    stderr.write("\u001B[?2004l");
    stdin.off("keypress", listener).setRawMode(false).pause();
  };
}
