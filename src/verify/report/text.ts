import { count } from "../../text/format.ts";
import { printable, revealed } from "../../text/text.ts";
import { limits } from "../limits.ts";
import { citedPlace } from "./feedback.ts";
import type { Entry, Report, Source } from "./report.ts";

/** A failure, a warning or a problem, in the words that every format for people shares. */
export interface Message {
  level: "error" | "warning";
  source: Source;
  title: string;
  error: string;
  diff: string[];
  fix: string[];
}

function fixFor({ code, correction, candidates, fixed }: Exclude<Entry, { status: "PASS" }>): string[] {
  if (fixed) return ["Fixed in the working copy; stage the document."];
  if (correction) {
    return [
      `Fix: ${code === "INEXACT" ? "quote the lines as they are in" : "cite"} ${citedPlace(correction)}`,
    ];
  }
  if (candidates && candidates.length > 1) return ["Fix: cite the place that is meant, or quote more lines."];
  return code === "TEXT_DIFFERS"
    ? ["Fix: quote the lines as they are (+), and see that the point still holds."]
    : [];
}

/** Errors come first, so that they are among those shown when there are too many to show. */
export function messagesOf(
  { checks, problems }: Report,
  most = limits.shownFailures,
): { messages: Message[]; omitted: number } {
  const entries = checks.filter((entry) => entry.status !== "PASS");
  const ordered = [
    ...problems,
    ...entries.filter(({ status }) => status === "FAIL"),
    ...entries.filter(({ status }) => status === "WARN"),
  ];
  const messages = ordered.slice(0, most).map((item): Message => {
    const { source, code } = item;
    const error = revealed(item.error);
    if (!("status" in item)) return { level: "error", source, title: code, error, diff: [], fix: [] };
    const level = item.status === "FAIL" ? "error" : "warning";
    const title = `${code} ${revealed(citedPlace(item.fact))}`;
    return {
      level,
      source,
      title,
      error,
      diff: item.diff?.split("\n") ?? [],
      fix: fixFor(item).map(revealed),
    };
  });
  return { messages, omitted: ordered.length - messages.length };
}

/** A report for people, who are also told how many of its claims `--fix` would rewrite. */
export interface Outcome extends Report {
  fixable: number;
}

export function summaryOf({ overall, summary, problems, fixable }: Outcome): string {
  const { checked, passed, failed, warnings, fixed } = summary;
  if (checked + problems.length === 0) return "PASS: no citations to check.";
  const counts = [`${count(checked, "claim")} checked`, `${passed} passed`, `${failed} failed`];
  if (warnings) counts.push(count(warnings, "warning"));
  if (problems.length > 0) counts.push(count(problems.length, "problem"));
  if (fixed) counts.push(`${fixed} fixed`);
  return `${overall}: ${counts.join(", ")}.${fixable > 0 ? ` --fix can correct ${fixable}.` : ""}`;
}

const COLOURS = { bold: 1, red: 31, green: 32, yellow: 33 };

export function textReport(report: Outcome, { colour }: { colour: boolean }): string {
  const paint = (name: keyof typeof COLOURS, text: string): string =>
    colour ? `\u001b[${COLOURS[name]}m${text}\u001b[0m` : text;
  const diffRow = (row: string): string =>
    row.startsWith(" ") ? row : paint(row.startsWith("+") ? "green" : "red", row);

  const { messages, omitted } = messagesOf(report);
  const paragraphs = messages.map(({ level, source, title, error, diff, fix }) => {
    const place = paint("bold", `${revealed(source.file)}:${source.line}:`);
    const heading = `${place} ${paint(level === "error" ? "red" : "yellow", level)} ${title}`;
    // The bar keeps a file's text from starting a line, where a CI log would read `::` as a command.
    return [heading, error, ...diff.map((row) => `| ${diffRow(printable(row))}`), ...fix].join("\n  ");
  });
  if (omitted > 0) paragraphs.push(`${omitted} more are not shown; --json lists them all.`);
  paragraphs.push(paint(report.overall === "PASS" ? "green" : "red", summaryOf(report)));
  return `${paragraphs.join("\n\n")}\n`;
}
