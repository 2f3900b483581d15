import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { writeAtomically } from "../../paths/write-atomically.ts";
import { decodeText, printable } from "../../text/text.ts";
import { reasonOf, UsageError } from "../../text/usage-error.ts";
import type { Finding } from "../../verify/check-documents.ts";
import { type Edit, editsFor } from "../../verify/fix/edits.ts";
import { splice } from "../../verify/fix/splice.ts";
import { parseDocument, type WrittenClaim } from "../../verify/input/document.ts";
import type { Options } from "./options.ts";

const identity = ({ raw, rev, citation }: WrittenClaim): string =>
  JSON.stringify([raw, rev, Boolean(citation)]);

/** Writes corrections into the working copies of their documents, and tells which findings it mended. */
export function fixDocuments(findings: Finding[], folder: string, options: Options): Set<Finding> {
  const byDocument = new Map<string, Finding[]>();
  for (const finding of findings) {
    if (finding.entry.status === "PASS" || !finding.entry.correction) continue;
    const { name } = finding.document;
    if (!byDocument.has(name)) byDocument.set(name, []);
    byDocument.get(name)?.push(finding);
  }
  return new Set(
    [...byDocument].flatMap(([name, own]) => fixDocument(name, resolve(folder, name), own, options)),
  );
}

/** The working copy may differ from what was checked, so its claims are found anew and matched by content. */
function fixDocument(name: string, path: string, findings: Finding[], options: Options): Finding[] {
  if (!existsSync(path) || !statSync(path).isFile()) {
    return leave(name, "it is not a file in the working copy");
  }
  const bytes = readFileSync(path);
  const text = decodeText(bytes);
  const { claims, editable } = parseDocument(name, text, options);
  if (!editable) return leave(name, "it is the record of a run, or holds colour codes");

  const entries = new Map(findings.map(({ claim, entry }) => [identity(claim), entry]));
  const mended = new Set<string>();
  const edits = claims.flatMap((claim): Edit[] => {
    const entry = entries.get(identity(claim));
    if (!entry || entry.status === "PASS" || !entry.correction) return [];
    mended.add(identity(claim));
    return editsFor(text, claim, entry.correction);
  });
  if (edits.length > 0) replaceFile(realpathSync(path), splice(bytes, text, edits));
  return findings.filter(({ claim }) => mended.has(identity(claim)));
}

function leave(name: string, reason: string): [] {
  console.error(printable(`harness-verify: ${name} is not fixed: ${reason}.`));
  return [];
}

function replaceFile(path: string, bytes: Uint8Array): void {
  try {
    writeAtomically(path, bytes, { mode: statSync(path).mode, flush: true });
  } catch (error) {
    throw new UsageError(`Cannot rewrite ${path}: ${reasonOf(error)}.`);
  }
}
