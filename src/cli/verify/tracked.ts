import { existsSync } from "node:fs";
import { join } from "node:path";
import { gitText, records } from "../../process/git.ts";
import { decodeText } from "../../text/text.ts";
import { UsageError } from "../../text/usage-error.ts";
import { checkCommit, type Commit, concernFilter } from "../../verify/check-commit.ts";
import {
  checkDocuments,
  type DocumentStates,
  type Finding,
  type Findings,
} from "../../verify/check-documents.ts";
import { readFact } from "../../verify/claims.ts";
import { diskFiles } from "../../verify/files/disk.ts";
import { type Files, refusals } from "../../verify/files/files.ts";
import { filesAt, type Repository } from "../../verify/files/repository.ts";
import { withSparseFiles } from "../../verify/files/sparse.ts";
import { indexFiles } from "../../verify/files/stored.ts";
import type { Document } from "../../verify/input/document.ts";
import { documentOf } from "../../verify/input/named.ts";
import { trackedDocuments } from "./config.ts";
import type { Options } from "./options.ts";

/** `--staged` and `--all`, which find their own documents. With both, all of the index is checked. */
export async function checkTracked(
  repository: Repository,
  options: Options,
  given: DocumentStates,
): Promise<Findings> {
  const index = indexFiles(repository);
  // Asked for first, so that git lists the index while the configuration is read.
  const [links, changed, paths] = await Promise.all([
    index.links(),
    options.all ? undefined : stagedPaths(repository),
    trackedDocuments(index),
  ]);
  const source = options.staged ? index : withSparseFiles(diskFiles(repository.cwd), index, repository);
  const states = options.rev === undefined ? { ...given, after: source } : given;
  if (!changed) return checkDocuments(await readDocuments(source, paths, options), states);
  const commit = { changed, links: new Set(links), head: () => filesAt(repository, "HEAD") };
  const result = await checkCommit(await readDocuments(index, paths, options, commit), commit, states);
  for (const finding of result.findings) explainUnstaged(finding, repository.cwd);
  return result;
}

/** "No such file" would puzzle someone who can see the file. */
function explainUnstaged({ entry, claim }: Finding, root: string): void {
  if (entry.status === "PASS" || entry.code !== "FILE_MISSING" || claim.rev !== undefined) return;
  const fact = readFact(entry.fact);
  if (typeof fact === "string" || fact.at === "before" || !existsSync(join(root, fact.file))) return;
  entry.error = "The file is on disk, but it is not in the commit; stage it.";
}

async function stagedPaths(repository: Repository): Promise<Set<string>> {
  const flags = ["--cached", "--name-only", "--no-renames", "--relative", "--ignore-submodules=none", "-z"];
  return new Set(records(await gitText(repository, ["diff", ...flags])));
}

/** A document that cannot be read is an error, unless the commit being checked leaves it alone. */
async function readDocuments(
  files: Files,
  paths: string[],
  options: Options,
  commit?: Commit,
): Promise<Document[]> {
  const documents = new Map<string, Document>();
  const mayConcern = commit ? concernFilter(commit) : () => true;
  const all = new Set(paths);
  for await (const read of files.read(paths)) {
    try {
      // A link to another document would only have its claims checked twice.
      if ("bytes" in read && (read.target === read.path || !all.has(read.target))) {
        const text = decodeText(read.bytes);
        if (mayConcern(read.path, text)) documents.set(read.path, documentOf(read.path, text, options));
      } else if ("refusal" in read && (read.refusal === "large" || read.refusal === "denied")) {
        throw new UsageError(`Cannot read ${read.path}. ${refusals[read.refusal].error}`);
      }
    } catch (error) {
      if (!(error instanceof UsageError) || (commit?.changed.has(read.path) ?? true)) throw error;
    }
  }
  return paths.flatMap((path) => documents.get(path) ?? []);
}
