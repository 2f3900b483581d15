import { UsageError } from "../../text/usage-error.ts";
import { noBlock } from "../block/last-block.ts";
import { LimitError } from "../limits.ts";
import { mayCite } from "../markdown/citation.ts";
import { type Document, parseDocument } from "./document.ts";

/** Throws a `UsageError` for a document that is past a limit. */
export function documentOf(name: string, text: string, options: { last?: boolean | undefined }): Document {
  try {
    const document = parseDocument(name, text, options);
    // All on one line, its fences are not seen, and it would pass for a document with no citation.
    return endsLinesInCr(text) && mayCite(text) ? demandingClaims(document, text, options) : document;
  } catch (error) {
    throw error instanceof LimitError
      ? new UsageError(`${name} ${error.message}, which is past the limit.`)
      : error;
  }
}

/** A document that somebody asked to have checked. If it holds nothing to check, that is its problem. */
export function namedDocument(name: string, text: string, options: { last?: boolean | undefined }): Document {
  return demandingClaims(documentOf(name, text, options), text, options);
}

const endsLinesInCr = (text: string): boolean => !text.includes("\n") && text.includes("\r");

function demandingClaims(
  document: Document,
  text: string,
  options: { last?: boolean | undefined },
): Document {
  if (document.claims.length + document.problems.length === 0) {
    const error = nothingToCheck(text, options);
    document.problems.push({ code: "NO_BLOCK", error, source: { file: document.name, line: 1 } });
  }
  return document;
}

/** Says that an input has no claim, and why, when it looks as if it was meant to. */
function nothingToCheck(text: string, { last }: { last?: boolean }): string {
  const lack = noBlock.error.replace(/\.$/, last ? "" : " and no citation");
  if (endsLinesInCr(text)) return `${lack}; its lines end in CR alone, not in LF or CRLF.`;
  const untagged = text.includes('"exactText"');
  return untagged
    ? `${lack}; facts count only between the tags, or as an input that is all JSON.`
    : `${lack}.`;
}
