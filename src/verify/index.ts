// The entry `harness-kit/verify`, which loads the verifier alone. Every name here is kept for ever.
import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../text/usage-error.ts";
import { checkDocuments } from "./check-documents.ts";
import { type Absence, type Fact, isRecord } from "./claims.ts";
import { namedDocument } from "./input/named.ts";
import { limits, mebibytes } from "./limits.ts";
import { type Report, reportOf } from "./report/report.ts";
import { statesOf } from "./states.ts";

export type { Absence, Fact, Report };
export { UsageError };

interface VerifyTarget {
  /** Where cited paths start. By default, the current folder. */
  workspace?: string | undefined;
  /** The commit at which cited files are read, in place of the disk. */
  rev?: string | undefined;
  /** The commit at which facts with `at: "before"` are read. */
  before?: string | undefined;
}

export interface VerifyTextOptions extends VerifyTarget {
  /** What the report calls the text. */
  name?: string | undefined;
  /** Check only the last block, and no Markdown citation. */
  last?: boolean | undefined;
}

export interface VerifyFactsOptions extends VerifyTarget {
  /** Claims that some text occurs nowhere. Their checks follow those of the facts. */
  absent?: readonly Absence[] | undefined;
}

const TARGET = { workspace: "string", rev: "string", before: "string" };

/** A misspelt option would otherwise have the claims checked against the wrong files. */
function checkOptions(options: unknown, kinds: Record<string, string>): void {
  if (!isRecord(options)) throw new UsageError("The options must be an object.");
  for (const [key, value] of Object.entries(options)) {
    if (!Object.hasOwn(kinds, key)) {
      throw new UsageError(`There is no option ${key}; there are ${Object.keys(kinds).join(", ")}.`);
    }
    if (value !== undefined && (Array.isArray(value) ? "list" : typeof value) !== kinds[key]) {
      throw new UsageError(`The option ${key} must be a ${kinds[key]}.`);
    }
  }
}

async function verify(name: string, text: string, options: VerifyTextOptions): Promise<Report> {
  const root = resolve(options.workspace ?? ".");
  if (!(existsSync(root) && statSync(root).isDirectory())) {
    throw new UsageError(`The workspace ${root} is not a folder.`);
  }
  if (Buffer.byteLength(text) > limits.fileBytes) {
    throw new UsageError(`${name} is over the limit of ${mebibytes(limits.fileBytes)}.`);
  }

  const documents = [namedDocument(name, text, options)];
  const { findings, problems } = await checkDocuments(documents, await statesOf(root, options));
  return reportOf(
    findings.map(({ entry }) => entry),
    problems,
  );
}

/** Checks every result block and citation in a text, as `harness-verify --json` does. Text with none fails. */
export async function verifyText(text: string, options: VerifyTextOptions = {}): Promise<Report> {
  checkOptions(options, { ...TARGET, name: "string", last: "boolean" });
  if (typeof text !== "string") throw new UsageError("verifyText takes a string.");
  return verify(options.name ?? "<text>", text.replace(/^\uFEFF/, ""), options);
}

/** Checks facts. A malformed one fails as `INVALID_FACT`, and an empty list fails too. */
export async function verifyFacts(facts: readonly Fact[], options: VerifyFactsOptions = {}): Promise<Report> {
  checkOptions(options, { ...TARGET, absent: "list" });
  if (!Array.isArray(facts)) throw new UsageError("verifyFacts takes a list of facts.");
  return verify("<facts>", JSON.stringify({ facts, absent: options.absent }), options);
}
