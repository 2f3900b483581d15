import { revealed } from "../../text/text.ts";
import { messagesOf, type Outcome, summaryOf } from "./text.ts";

const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** A workflow command, which GitHub Actions shows on that line. It wants the path from the top of the repository. */
export function annotation(
  level: "error" | "warning" | "notice",
  { file, line, title }: { file?: string | undefined; line?: number | undefined; title: string },
  lines: readonly string[],
): string {
  const properties = [
    file !== undefined && `file=${escapeProperty(revealed(file))}`,
    line !== undefined && `line=${line}`,
    `title=${escapeProperty(title)}`,
  ];
  return `::${level} ${properties.filter(Boolean).join()}::${escapeData(lines.join("\n"))}`;
}

/** `prefix` leads from the top of the repository to the documents. */
export function githubReport(report: Outcome, prefix = ""): string {
  const { messages, omitted } = messagesOf(report);
  const lines = messages.map(({ level, source, title, error, diff, fix }) =>
    annotation(level, { file: prefix + source.file, line: source.line, title }, [error, ...diff, ...fix]),
  );
  if (omitted > 0) lines.push(`${omitted} more are not shown; --json lists them all.`);
  return `${[...lines, summaryOf(report)].join("\n")}\n`;
}
