import { posix } from "node:path";
import { foldersAbove } from "../paths/paths.ts";
import { checkDocuments, type DocumentStates, type Finding, type Findings } from "./check-documents.ts";
import { isRecord, readFact } from "./claims.ts";
import { type Files, workspacePath } from "./files/files.ts";
import type { Document, WrittenClaim } from "./input/document.ts";
import { limits } from "./limits.ts";
import type { Entry } from "./report/report.ts";

/** The commit that is about to be made. */
export interface Commit {
  /** The paths that it adds, changes or deletes. */
  changed: ReadonlySet<string>;
  /** The paths that are links, behind which a file changes under another name. */
  links: ReadonlySet<string>;
  /** What it is made on top of. The first commit has nothing. */
  head: () => Promise<Files | undefined>;
}

/** Past this many names, looking for each in a text takes longer than parsing it. */
const MOST_NAMES = 100;

/** Tells, without parsing it, whether a document could have a claim that the commit affects. */
export function concernFilter({ changed, links }: Commit): (path: string, text: string) => boolean {
  // However a claim spells a path, the file's name is in it, unless JSON escapes hide that.
  const names = [...changed, ...links].map((path) => posix.basename(path));
  if (names.length > MOST_NAMES || names.some((name) => name.includes('"'))) return () => true;
  const signs = [...names, '"absent"', "\\u"];
  return (path, text) => changed.has(path) || signs.some((sign) => text.includes(sign));
}

/**
 * Holds a commit to account for the documents it changes, and for what it does to the others' citations.
 * In those others, a citation that has only moved or was false already is a warning.
 */
export async function checkCommit(
  documents: Document[],
  commit: Commit,
  states: DocumentStates,
): Promise<Findings> {
  const mayBreak = ({ kind, raw, rev }: WrittenClaim): boolean => {
    if (rev !== undefined || commit.changed.size === 0) return false;
    if (kind === "absent") return true;
    if (!isRecord(raw) || typeof raw.file !== "string" || raw.at === "before") return false;
    const path = workspacePath(states.after.root, raw.file);
    return [path, ...foldersAbove(path)].some((part) => commit.changed.has(part) || commit.links.has(part));
  };
  const isTouched = ({ name }: Document): boolean => commit.changed.has(name);
  const concerned = documents.map((document) =>
    isTouched(document) ? document : { ...document, claims: document.claims.filter(mayBreak), problems: [] },
  );

  const result = await checkDocuments(concerned, states);
  const suspects = result.findings.filter(
    ({ document, entry }) => entry.status === "FAIL" && !isTouched(document),
  );
  const placesBefore = await placesAtHead(suspects, commit, states);
  for (const finding of suspects) finding.entry = judged(finding.entry, placesBefore.get(finding.claim) ?? 0);
  return result;
}

function judged(entry: Entry, placesBefore: number): Entry {
  if (entry.status === "PASS") return entry;
  const noting = (note: string): string => entry.error.replace(/\.$/, `; ${note}.`);
  if (placesBefore === 0) {
    return { ...entry, status: "WARN", error: noting("it was false before this commit too") };
  }
  if (entry.code !== "WRONG_LINES") return entry;
  if (placesIn(entry) >= placesBefore) return { ...entry, status: "WARN" };
  const { correction: _correction, ...rest } = entry;
  return { ...rest, error: noting("this commit changes one of its copies, so it has not simply moved") };
}

function placesIn(entry: Entry): number {
  if (entry.status === "PASS") return 1;
  return entry.code === "WRONG_LINES" ? (entry.candidates?.length ?? 1) : 0;
}

/**
 * In how many places each claim held before this commit, at the cited lines or not: a citation that has
 * moved got through with a warning, and is still guarded against a change to its text.
 */
async function placesAtHead(
  suspects: Finding[],
  commit: Commit,
  states: DocumentStates,
): Promise<Map<WrittenClaim, number>> {
  const places = new Map<WrittenClaim, number>();
  const head = suspects.length > 0 ? await commit.head() : undefined;
  if (!head) return places;
  const documents = suspects.map(({ document, claim }) => ({
    ...document,
    claims: [claim, pastTheEnd(claim)],
  }));
  const { findings } = await checkDocuments(documents, { ...states, after: head });
  findings.forEach(({ entry }, index) => {
    const claim = suspects[index >> 1]?.claim;
    if (claim) places.set(claim, Math.max(places.get(claim) ?? 0, placesIn(entry)));
  });
  return places;
}

/** The same quote at lines that no file has, so that checking it lists all of its places. */
function pastTheEnd(claim: WrittenClaim): WrittenClaim {
  const fact = readFact(claim.raw);
  if (typeof fact === "string") return claim;
  const [startLine, endLine] = [fact.startLine + limits.fileBytes, fact.endLine + limits.fileBytes];
  return { ...claim, raw: { ...fact, startLine, endLine } };
}
