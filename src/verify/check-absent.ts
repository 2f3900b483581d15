import { globMatcher, literalGlob } from "../paths/glob.ts";
import { composed, decodeText, lineCounter } from "../text/text.ts";
import { type Check, type Failure, invalid, verdict } from "./check.ts";
import { type Absence, readAbsence } from "./claims.ts";
import { type Files, isOutside, refusals, workspacePath } from "./files/files.ts";
import { limits } from "./limits.ts";
import { MASK_OPENING } from "./secrets/mask.ts";
import { secretsFor, unmaskText } from "./secrets/masked-claims.ts";

interface Search {
  absence: Absence;
  needle: string;
  paths: Set<string>;
  /** The globs that no file that could be read has matched yet, each with the paths it names. */
  unmatched: Map<string, Set<string>>;
  found: { file: string; line: number }[];
  failure?: Failure;
}

const comparable = (text: string): string => composed(text).replaceAll("\r\n", "\n");

/** A search for the mask itself would find nothing, and so pass. */
const unmasked = (root: string, text: string): string =>
  text.includes(MASK_OPENING) ? unmaskText(text, secretsFor(root, [text])) : text;

/** Checks claims of absence, reading each file once however many of them name it. */
export async function checkAbsent(files: Files, claims: readonly unknown[]): Promise<Check[]> {
  const listed = await files.list();
  const searches = claims.map((raw) => {
    const absence = readAbsence(raw);
    return typeof absence === "string" ? invalid(raw, absence) : plan(absence, files.root, listed);
  });
  const valid = searches.filter((search) => "needle" in search);

  for await (const read of files.read([...new Set(valid.flatMap(({ paths }) => [...paths]))])) {
    const text = "bytes" in read ? comparable(decodeText(read.bytes)) : "";
    for (const search of valid.filter(({ paths }) => paths.has(read.path))) {
      if ("bytes" in read) look(search, read.path, text);
      else if (read.refusal === "large" || read.refusal === "denied") {
        const { code, error } = refusals[read.refusal];
        search.failure = { code, error: `${read.path} could not be searched. ${error}` };
      }
    }
  }
  return searches.map((search) => ("needle" in search ? verdict(search.absence, outcome(search)) : search));
}

/** A glob becomes a regular expression, which a model's could keep busy for ever. Such a one is read as a path. */
function bounded(glob: string): string {
  const isExtravagant =
    glob.length > 1000 ||
    glob.split(/[{|]/).length > 10 ||
    /\)\+|[*+]\(/.test(glob) ||
    glob.split("/").some((part) => part.split(/\*+/).length > 6);
  return isExtravagant ? literalGlob(glob) : glob;
}

function plan(absence: Absence, root: string, listed: string[]): Search {
  const needle = comparable(unmasked(root, absence.text));
  const search: Search = { absence, needle, paths: new Set(), unmatched: new Map(), found: [] };
  const excluded = absence.in.filter((glob) => glob.startsWith("!"));
  const exclusions = excluded.map((glob) => `!${bounded(workspacePath(root, glob.slice(1)))}`);
  for (const spelled of absence.in.filter((glob) => !glob.startsWith("!"))) {
    const glob = workspacePath(root, spelled);
    if (isOutside(glob)) search.failure = refusals.outside;
    // The glob itself is tried as a path too, so that a file git ignores can be named outright.
    const paths = [...listed, glob].filter(globMatcher([bounded(glob), ...exclusions]));
    search.unmatched.set(spelled, new Set(paths));
    for (const path of paths) search.paths.add(path);
  }
  if (excluded.length === absence.in.length) {
    search.failure = { code: "INVALID_FACT", error: '"in" only excludes files, so nothing was searched.' };
  }
  return search;
}

function look({ needle, unmatched, found }: Search, file: string, text: string): void {
  for (const [glob, paths] of unmatched) if (paths.has(file)) unmatched.delete(glob);
  const lineAt = lineCounter(text);
  let at = text.indexOf(needle);
  while (at !== -1 && found.length < limits.shownPlaces) {
    found.push({ file, line: lineAt(at) });
    const lineEnd = text.indexOf("\n", at);
    at = lineEnd === -1 ? -1 : text.indexOf(needle, lineEnd + 1);
  }
}

function outcome({ found, failure, unmatched }: Search): Failure | undefined {
  if (found.length > 0) {
    const places = found.slice(0, 3).map(({ file, line }) => `${file}:${line}`);
    const error = `The text is present, at ${places.join(", ")}${found.length > 3 ? " and more" : ""}.`;
    return { code: "PRESENT", error, found };
  }
  const [glob] = unmatched.keys();
  if (failure || glob === undefined) return failure;
  return { code: "INVALID_FACT", error: `"in" has ${JSON.stringify(glob)}, which matches no file.` };
}
