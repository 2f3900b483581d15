import type { Finding } from "../runtime/setup/doctor.ts";
import { printable } from "../text/text.ts";
import { hang } from "./fold.ts";
import { paintFor } from "./paint.ts";

/** What `doctor` found, with each fix beneath its problem. */
export function findingsText(findings: readonly Finding[], stream: NodeJS.WriteStream): string {
  const paint = paintFor(stream);
  const marks = { ok: paint("green", "✓"), warning: paint("yellow", "!"), error: paint("red", "✗") };
  const margin = Math.max(...findings.map(({ name }) => name.length)) + 2;
  const rows = findings.flatMap((finding) => {
    const fix = "fix" in finding ? `\n${paint("cyan", `Fix: ${printable(finding.fix)}`)}` : "";
    const lead = `${marks[finding.status]} ${printable(finding.name).padEnd(margin)}`;
    return hang(lead, printable(finding.message) + fix, stream.columns || Infinity);
  });
  return `${rows.join("\n")}\n`;
}
