import { tryParse } from "../../text/try-parse.ts";
import { isRecord } from "../claims.ts";
import { finalAnswer } from "./final-answer.ts";

const EVENT_TYPE = /^(?:system|assistant|user|result|error|(?:thread|turn|item)\.\w+)$/;

const isEvent = (value: unknown): boolean =>
  isRecord(value) && typeof value.type === "string" && EVENT_TYPE.test(value.type) && !("facts" in value);

/** Events one to a line. A few lines of the program's standard error may come first, as after `2>&1`. */
function isEventStream(text: string): boolean {
  const opening = /^(?:(?![{`~<#])[^\n]*\n){0,5}(\{[^\n]*)/.exec(text)?.[1];
  return opening !== undefined && opening.includes('"type"') && isEvent(tryParse(opening));
}

function* eventsOf(text: string): Generator {
  for (const [line] of text.matchAll(/(?<![^\n])\{[^\n]*/g)) yield tryParse(line);
}

/** The final answer, if the text is what `claude -p` or `codex exec` prints as JSON or JSON Lines. */
export function answerInTranscript(text: string): string | undefined {
  let events: Iterable<unknown>;
  if (isEventStream(text)) events = eventsOf(text);
  else {
    const maybe = /^\s*(?:\[\s*)?\{/.test(text) && /"type":\s*"result"/.test(text);
    const values = maybe ? [tryParse(text)].flat() : [];
    if (!isEvent(values[0])) return undefined;
    events = values;
  }
  const answer = finalAnswer();
  for (const event of events) answer.add(event);
  return answer.text();
}
