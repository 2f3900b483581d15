// A Stop hook's reason, made to fit. codex drops the middle of one over about 10,000 bytes, and claude shows only
// the start of one over 10,000 characters.
import { shortened } from "../../text/text.ts";

const MOST_BYTES = 9000;
/** So that the help for one failure leaves room for that of others. */
const LONGEST_FAILURE = 3000;
/** A name that is cut shorter than this names nothing. */
const SHORTEST_NAME = 40;

const sizeOf = (paragraphs: readonly string[]): number => Buffer.byteLength(paragraphs.join("\n\n"));

/**
 * Each failure's first line begins with its name. Every failure gets that line, cut as short as it takes, and then
 * as many as there is room for get their whole text.
 */
export function stopReason(opening: string, failures: readonly string[], closing: readonly string[]): string {
  const framed = (list: readonly string[]): string[] => [opening, ...list, ...closing];
  const fits = (list: readonly string[]): boolean => sizeOf(framed(list)) <= MOST_BYTES;

  const candidates = failures.slice(0, MOST_BYTES / SHORTEST_NAME);
  const namesUpTo = (length: number): string[] =>
    candidates.map((failure) => shortened(failure.split("\n", 1)[0] ?? "", length));
  const counted = (list: readonly string[]): readonly string[] =>
    list.length < failures.length ? [...list, `${failures.length - list.length} more are not shown.`] : list;

  let length = 400;
  while (length > SHORTEST_NAME && !fits(counted(namesUpTo(length)))) length -= 10;
  const shown = namesUpTo(length);
  while (shown.length > 0 && !fits(counted(shown))) shown.pop();

  for (const [index, failure] of failures.slice(0, shown.length).entries()) {
    const whole = shortened(failure, LONGEST_FAILURE);
    if (fits(counted(shown.with(index, whole)))) shown[index] = whole;
  }
  return framed(counted(shown)).join("\n\n");
}
