import { limits } from "../limits.ts";
import { annotationCommands } from "./annotations.ts";
import { messagesOf, type Outcome, summaryOf } from "./text.ts";

/** `prefix` leads from the top of the repository to the documents. */
export function githubReport(report: Outcome, prefix = ""): string {
  const { messages, omitted } = messagesOf(report, limits.annotatedFailures);
  const lines = annotationCommands(
    messages.map(({ level, source, title, error, diff, fix }) => ({
      level,
      file: prefix + source.file,
      line: source.line,
      title,
      lines: [error, ...diff, ...fix],
    })),
  );
  if (omitted > 0) lines.push(`${omitted} more are not shown; --json lists them all.`);
  return `${[...lines, summaryOf(report)].join("\n")}\n`;
}
