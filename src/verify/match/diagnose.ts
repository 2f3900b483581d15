import { count } from "../../text/format.ts";
import type { Failure } from "../check.ts";
import { describeRange, type Fact, type LineRange } from "../claims.ts";
import { limits } from "../limits.ts";
import { difference } from "./difference.ts";
import type { Lines } from "./lines.ts";
import { readingsOf } from "./readings.ts";
import type { Rule } from "./rule.ts";
import { fitsRange, placesOf, searchable } from "./search.ts";

/** Explains the facts about one file that `rule` has failed. It chooses hints, and can pass nothing. */
export function diagnoser(file: Lines): (fact: Fact, rule: Rule) => Failure {
  const haystack = searchable(file);
  let budget = limits.searchCharacters;

  return (fact, rule) => {
    if (budget < 0) return unsearched(file, fact);
    const readings = [...readingsOf(fact.exactText)];
    const cited = { startLine: fact.startLine, endLine: fact.endLine };
    budget -= readings.length * file.slice(cited).length;
    const inPlace = readings.find((reading) => fitsRange(haystack, reading, cited));
    // A slip of form at the cited lines is likelier than the same text somewhere else.
    if (inPlace && !inPlace.partial) return misquoted(file, fact, [cited], inPlace.flaw);

    // Part of a line is weaker evidence, and yields to whole lines found elsewhere.
    const sought = inPlace ? readings.slice(0, 1) : readings;
    budget -= file.text.length * Math.ceil(sought.length / 2);
    const trimmed = fact.exactText.trimEnd().replace(/^\s*\n/, "");
    for (const reading of sought) {
      const places = placesOf(haystack, reading, cited);
      const exact = places.filter((place) => rule(file, place, trimmed));
      if (exact.length > 0) return misplaced(file, fact, exact, rule);
      if (places.length > 0) {
        return misquoted(file, fact, inPlace ? [cited] : places, (inPlace ?? reading).flaw);
      }
    }
    return inPlace ? misquoted(file, fact, [cited], inPlace.flaw) : notFound(file, fact);
  };
}

function misplaced(file: Lines, fact: Fact, places: LineRange[], rule: Rule): Failure {
  const located = locate(
    file,
    fact,
    places.map((place) => withBlankEnds(file, fact, place, rule)),
  );
  const error = `The quoted text is at ${located.where}, not at ${describeRange(fact)}.`;
  return { code: "WRONG_LINES", error, ...located.help };
}

/** Widens a place over the blank lines that the quote begins or ends with, where the file has them too. */
function withBlankEnds(file: Lines, { exactText }: Fact, place: LineRange, rule: Rule): LineRange {
  const newlines = (text: string): number => text.split("\n").length - 1;
  const startLine = place.startLine - newlines(exactText.slice(0, -exactText.trimStart().length));
  const after = Math.max(0, newlines(exactText.slice(exactText.trimEnd().length)) - 1);
  const widened = { startLine, endLine: place.endLine + after };
  return startLine >= 1 && rule(file, widened, exactText) ? widened : place;
}

function misquoted(file: Lines, fact: Fact, places: LineRange[], flaw: string): Failure {
  const { where, help } = locate(file, fact, places);
  const failure: Failure = {
    code: "INEXACT",
    error: `The text is at ${where}, but the quote ${flaw}.`,
    ...help,
  };
  return places.length === 1 ? { ...failure, ...difference(file, { ...fact, ...places[0] }) } : failure;
}

function locate(file: Lines, fact: Fact, places: LineRange[]): { where: string; help: Partial<Failure> } {
  const [only] = places;
  if (only && places.length === 1) {
    const text = file.slice(only);
    const fits = text.length <= fact.exactText.length + limits.correctionGrowth;
    const correction = fits ? { ...fact, ...only, exactText: text.replace(/\r(?=\n|$)/g, "") } : undefined;
    return { where: describeRange(only), help: correction ? { correction } : { candidates: places } };
  }
  const distance = (place: LineRange): number => Math.abs(place.startLine - fact.startLine);
  const candidates = places.toSorted((a, b) => distance(a) - distance(b)).slice(0, limits.shownPlaces);
  const named = candidates.slice(0, 3).map(describeRange).join(", ");
  return { where: `several places (${named}${places.length > 3 ? " and more" : ""})`, help: { candidates } };
}

function unsearched(file: Lines, fact: Fact): Failure {
  const error = `The quote is not ${describeRange(fact)}, and was not looked for, as too many of this file's have failed.`;
  return fact.endLine > file.count
    ? { code: "OUT_OF_RANGE", error, lineCount: file.count }
    : { code: "TEXT_DIFFERS", error };
}

function notFound(file: Lines, fact: Fact): Failure {
  if (fact.endLine > file.count) {
    const error = `The file has only ${count(file.count, "line")}, and the quoted text is not in it.`;
    return { code: "OUT_OF_RANGE", error, lineCount: file.count };
  }
  const shown = difference(file, fact);
  const undecoded = (text = ""): boolean => text.includes("\ufffd");
  const cause =
    undecoded(shown.actual) === undecoded(fact.exactText)
      ? ""
      : `; the ${undecoded(shown.actual) ? "file" : "quote"} holds bytes that are not UTF-8`;
  const error = `The quoted text differs from ${describeRange(fact)} and is nowhere else in the file${cause}.`;
  return { code: "TEXT_DIFFERS", error, ...shown };
}
