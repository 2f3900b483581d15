import { revealed } from "../../text/text.ts";
import { messagesOf, type Outcome, summaryOf } from "./text.ts";

const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/**
 * Workflow commands, which GitHub Actions shows as annotations on the lines of the documents. It wants their paths
 * from the top of the repository, which `prefix` makes them.
 */
export function githubReport(report: Outcome, prefix = ""): string {
  const { messages, omitted } = messagesOf(report);
  const lines = messages.map(({ level, source, title, error, diff, fix }) => {
    const properties = `file=${escapeProperty(revealed(prefix + source.file))},line=${source.line},title=${escapeProperty(title)}`;
    return `::${level} ${properties}::${escapeData([error, ...diff, ...fix].join("\n"))}`;
  });
  if (omitted > 0) lines.push(`${omitted} more are not shown; --json lists them all.`);
  return `${[...lines, summaryOf(report)].join("\n")}\n`;
}
