import { distance } from "fastest-levenshtein";
import { shortened } from "./text.ts";

const MAX_LISTED = 12;
/** Keeps a file with thousands of wrong names from costing their square. */
const MAX_COMPARED = 1000;

/** A user's word, safe to put in a message. */
export function quote(word: string): string {
  return JSON.stringify(shortened(word, 80));
}

/** The candidate that `word` is most likely a slip for. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.slice(0, 80).toLowerCase();
  let best: string | undefined;
  let least = Math.max(2, Math.floor(typed.length / 3)) + 1;
  let compared = 0;
  for (const candidate of candidates) {
    if (compared++ === MAX_COMPARED) break;
    const known = candidate.toLowerCase();
    const extended =
      Math.min(known.length, typed.length) >= 3 && (known.startsWith(typed) || typed.startsWith(known));
    const edits = Math.min(distance(typed, known), extended ? 2 : Infinity);
    if (edits < least && edits < Math.max(typed.length, known.length)) [best, least] = [candidate, edits];
  }
  return best;
}

/** The end of a message about a wrong name: the nearest right one, or else the choices if they are few. */
export function suggest(word: string, candidates: Iterable<string>): string {
  const choices: string[] = [];
  for (const candidate of candidates) if (choices.push(candidate) === MAX_COMPARED) break;
  const best = nearest(word, choices);
  if (best !== undefined) return `; did you mean ${quote(best)}?`;
  return choices.length > 0 && choices.length <= MAX_LISTED ? `; the choices are ${choices.join(", ")}` : "";
}
