import { lstatSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../text/text.ts";
import { type Files, refusals, workspacePath } from "../verify/files/files.ts";
import { createScope } from "../workspace/scope.ts";

/** About a quarter of a million tokens, and the most that codex takes. */
const MOST_BYTES = 1_000_000;

/** The files that a list of paths and globs names. A glob finds no file that git ignores; a path may name one. */
export async function matchFiles(
  files: Files,
  patterns: readonly string[],
  exists: (path: string) => boolean,
): Promise<{ paths: string[]; named: Set<string>; unmatched: string[] }> {
  const exclusions = patterns.filter((pattern) => pattern.startsWith("!"));
  const paths = new Set<string>();
  const named = new Set<string>();
  const unmatched: string[] = [];
  let all: string[] | undefined;

  for (const pattern of patterns.filter((each) => !each.startsWith("!"))) {
    const path = workspacePath(files.root, pattern);
    if (exists(path)) {
      paths.add(path);
      named.add(path);
      continue;
    }
    all ??= (await files.list()).toSorted();
    const scope = createScope([pattern, ...exclusions], {});
    const matches = all.filter((each) => scope.allows(each) && exists(each));
    if (matches.length === 0) unmatched.push(pattern);
    for (const match of matches) paths.add(match);
  }
  return { paths: [...paths], named, unmatched };
}

export function isFile(root: string, path: string): boolean {
  try {
    return !lstatSync(join(root, workspacePath(root, path))).isDirectory();
  } catch {
    return false;
  }
}

export function numbered(path: string, text: string): string {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  return [
    `<file path=${JSON.stringify(path)}>`,
    ...lines.map((line, index) => `${index + 1}\t${line}`),
    "</file>",
  ].join("\n");
}

/** The part of a brief that shows a job's `contextFiles`, with line numbers to cite by. */
export async function readContextFiles(
  files: Files,
  patterns: readonly string[],
): Promise<{ text: string } | { error: string }> {
  const { paths, named, unmatched } = await matchFiles(files, patterns, (path) => isFile(files.root, path));
  if (unmatched.length > 0) return { error: `contextFiles: no file matches ${unmatched.join(", ")}.` };

  const parts: string[] = [];
  let bytes = 0;
  for await (const file of files.read(paths)) {
    // A worker may have made a link to a file of secrets.
    if ("bytes" in file && file.target !== file.path) {
      const ignored = await files.ignored([file.path, file.target]);
      if (ignored.has(file.target) && !ignored.has(file.path)) continue;
    }
    const text = "bytes" in file ? decodeText(file.bytes) : undefined;
    if (text === undefined || text.includes("\0")) {
      if (!named.has(file.path)) continue;
      return {
        error: `contextFiles: ${file.path}: ${refusals["refusal" in file ? file.refusal : "binary"].error}`,
      };
    }
    bytes += Buffer.byteLength(text);
    if (bytes > MOST_BYTES) {
      return {
        error: `contextFiles: ${file.path} takes them past the limit of 1 MB. Name fewer, and let the worker read the rest.`,
      };
    }
    parts.push(numbered(file.path, text));
  }
  return { text: parts.join("\n\n") };
}
