import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../../text/usage-error.ts";
import { checkDocuments, type Finding, type Findings } from "../../verify/check-documents.ts";
import { requireRepository } from "../../verify/files/repository.ts";
import { reportOf } from "../../verify/report/report.ts";
import type { Outcome } from "../../verify/report/text.ts";
import { statesOf } from "../../verify/states.ts";
import { namedDocuments } from "./inputs.ts";
import type { Options } from "./options.ts";
import { checkTracked } from "./tracked.ts";

/** Does what the options ask, `--fix` included, short of writing the report. */
export async function check(options: Options): Promise<Outcome> {
  const { workspace, staged, all, rev } = options;
  if (workspace !== undefined && !(existsSync(workspace) && statSync(workspace).isDirectory())) {
    throw new UsageError(`--workspace ${workspace} is not a folder.`);
  }
  const repository = staged || all || rev !== undefined ? requireRepository(workspace) : undefined;
  const root = repository?.cwd ?? resolve(workspace ?? ".");
  const states = await statesOf(root, options, repository);
  const tracked = staged || all ? repository : undefined;
  const run = async (): Promise<Findings> =>
    tracked ? checkTracked(tracked, options, states) : checkDocuments(await namedDocuments(options), states);

  let result = await run();
  if (options.fix) {
    const { fixDocuments } = await import("./fix.ts");
    const fixed = fixDocuments(result.findings, tracked ? root : ".", options);
    const flags = result.findings.map((finding) => fixed.has(finding));
    // The verdict is on the documents as they now are. Under --staged that is the index, which is unchanged.
    if (fixed.size > 0 && !staged) result = await run();
    for (const [index, { entry }] of result.findings.entries()) if (flags[index]) entry.fixed = true;
  }
  const entries = result.findings.map(({ entry }) => entry);
  return { ...reportOf(entries, result.problems), fixable: result.findings.filter(isFixable).length };
}

const isFixable = ({ document, entry }: Finding): boolean =>
  document.editable && entry.status !== "PASS" && entry.correction !== undefined && !entry.fixed;
