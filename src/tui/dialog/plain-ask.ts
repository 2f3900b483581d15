// Questions at a terminal where no view is drawn.
import { createInterface } from "node:readline/promises";
import { oneLine } from "../../text/text.ts";
import type { Ask, Question } from "./dialogs.ts";

async function converse(
  { title, choices, dismissal }: Question,
  read: (prompt: string) => Promise<string>,
): Promise<string> {
  const heading = `? ${oneLine(title, 200)}`;
  if (!choices) return read(`${heading}${dismissal ? ` (Ctrl-D ${dismissal})` : ""}\n> `);
  const offered = choices.map(({ key, text }) => `  (${key}) ${text}\n`).join("");
  for (;;) {
    const typed = (await read(`${heading}\n${offered}> `)).toLowerCase().replace(/^(y)es$|^(n)o$/, "$1$2");
    const chosen = choices.find(({ key }) => key === typed);
    if (chosen) return chosen.value;
  }
}

/** Every choice needs a `key`. The end of input dismisses the question. */
export const plainAsk: Ask = async <Value extends string>(question: Question<Value>, signal: AbortSignal) => {
  if (signal.aborted) return undefined;
  process.stderr.write(`${question.context ?? ""}\n`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new AbortController();
  terminal.once("close", () => closed.abort());
  // Line editing takes Ctrl-C for itself.
  terminal.once("SIGINT", () => process.emit("SIGINT"));
  const read = async (prompt: string): Promise<string> =>
    (await terminal.question(prompt, { signal: AbortSignal.any([signal, closed.signal]) })).trim();
  try {
    return (await converse(question, read)) as Value;
  } catch (error) {
    if ((error as Error).name === "AbortError") return undefined;
    throw error;
  } finally {
    terminal.close();
  }
};
