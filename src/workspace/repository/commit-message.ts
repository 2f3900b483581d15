// The message of every commit that the harness makes.
import { oneLine, printable } from "../../text/text.ts";
import { maskByLine } from "../../verify/secrets/mask.ts";

export const RUN_TRAILER = "Harness-Run";

const LONGEST_SUBJECT = 200;

/** A line that reads as a trailer of ours, or at which git stops and takes the paragraph above for the trailers. */
const MISLEADING = /^(?=[ \t]*harness-[\w-]+[ \t]*:|---(?:\s|$)|.*-{8} >8 -{8})/gim;

export interface CommitText {
  /** The id of the run, for the trailer `Harness-Run`. */
  run: string;
  subject: string;
  body?: string | undefined;
  /** More lines of trailers, such as `Harness-Task: 41`. */
  trailers?: readonly string[] | undefined;
}

const asText = (text: string): string => printable(maskByLine(text)).replace(MISLEADING, "> ");

/** The first line of a commit that is given this subject. */
export const asSubject = (text: string): string => oneLine(asText(text), LONGEST_SUBJECT);

/** The subject and the body may be anybody's words: git finds no trailer but the run's and those in `trailers`. */
export function commitMessage({ run, subject, body = "", trailers = [] }: CommitText): string {
  const paragraphs = [
    asSubject(subject) || `Run ${run}`,
    asText(body).trim(),
    [`${RUN_TRAILER}: ${run}`, ...trailers].map((line) => oneLine(maskByLine(line), 1000)).join("\n"),
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}
