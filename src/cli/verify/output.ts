import { closeSync, openSync, realpathSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import { reasonOf, UsageError } from "../../text/usage-error.ts";
import { requireRepository } from "../../verify/files/repository.ts";
import { githubReport } from "../../verify/report/github.ts";
import { jsonReport } from "../../verify/report/json.ts";
import { type Outcome, summaryOf, textReport } from "../../verify/report/text.ts";
import type { Options } from "./options.ts";

/** `--all` and `--staged` name documents from the workspace, which may be a folder of the repository. */
function prefixOf({ all, staged, workspace }: Options): string {
  if (workspace === undefined || !(all || staged)) return "";
  const folder = relative(requireRepository(workspace).top, realpathSync(workspace));
  return folder && `${folder}/`;
}

export async function writeReport(report: Outcome, options: Options): Promise<void> {
  const { format, output } = options;
  const colour =
    output === undefined && format === "text" && process.stdout.isTTY && process.stdout.hasColors();
  const forPeople = (): string =>
    format === "github" ? githubReport(report, prefixOf(options)) : textReport(report, { colour });
  await deliver(format === "json" ? jsonReport(report) : [forPeople()], output, summaryOf(report));
}

/** Prints a report, or writes it to `output` and prints only its summary. */
export async function deliver(
  pieces: Iterable<string>,
  output: string | undefined,
  summary: string,
): Promise<void> {
  if (output === undefined) return print(pieces);
  try {
    const file = openSync(output, "w");
    for (const piece of pieces) writeFileSync(file, piece);
    closeSync(file);
  } catch (error) {
    throw new UsageError(`Cannot write ${output}: ${reasonOf(error)}.`);
  }
  console.error(summary);
}

async function print(pieces: Iterable<string>): Promise<void> {
  // Each write's own callback is told of an error.
  process.stdout.on("error", () => {});
  for (const piece of pieces) {
    const error = await new Promise<NodeJS.ErrnoException | null | undefined>((done) =>
      process.stdout.write(piece, done),
    );
    // A reader such as `head` may leave early, which does not change the verdict.
    if (error?.code === "EPIPE") return;
    if (error) throw new UsageError(`Cannot write the report: ${reasonOf(error)}.`);
  }
}
