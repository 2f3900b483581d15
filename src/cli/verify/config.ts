import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { userConfigFolder } from "../../paths/config-home.ts";
import { decodeText } from "../../text/text.ts";
import { reasonOf, UsageError } from "../../text/usage-error.ts";
import { isFilled, isRecord, mistyped } from "../../verify/claims.ts";
import type { StoredFiles } from "../../verify/files/stored.ts";

type Settings = Partial<Record<"include" | "exclude", string[]>>;

/** How the paths of documents end by default: Markdown files, and `NAME.hk.EXTENSION`. */
// oxlint-disable-next-line no-control-regex
const DOCUMENT_ENDING = /\.(?:mdx?|hk\.[^/\0]*)/;

/** The tracked files that are documents, by the `verify` key of the project's and the user's configuration. */
export async function trackedDocuments(index: StoredFiles): Promise<string[]> {
  const { include, exclude } = {
    ...(await readSettings(join(userConfigFolder(), "config.yaml"))),
    ...(await readSettings(join(index.root, ".harness-kit", "config.yaml"))),
  };
  const candidates = await index.own(include ? undefined : DOCUMENT_ENDING);
  if (!include && !exclude) return candidates;
  const { globMatcher } = await import("../../paths/glob.ts");
  const excluded = globMatcher(exclude ?? []);
  return candidates.filter(globMatcher(include ?? ["."])).filter((path) => !excluded(path));
}

async function readSettings(path: string): Promise<Settings> {
  if (!existsSync(path)) return {};
  const { parse } = await import("yaml");
  try {
    return settingsOf(parse(decodeText(readFileSync(path)), { logLevel: "error" }) ?? {});
  } catch (error) {
    throw new UsageError(`${path}: ${reasonOf(error).trimEnd()}`);
  }
}

function settingsOf(config: unknown): Settings {
  if (!isRecord(config)) throw new Error("The configuration must be a map of keys.");
  const verify = config.verify ?? {};
  if (!isRecord(verify)) throw new Error(mistyped("verify", 'a map with "include" or "exclude"', verify));
  const settings: Settings = {};
  for (const [key, value] of Object.entries(verify)) {
    if (key !== "include" && key !== "exclude") {
      throw new Error(`"verify" takes "include" and "exclude", not "${key}".`);
    }
    const globs: unknown[] = [value].flat();
    if (!globs.every(isFilled)) throw new Error(mistyped(`verify.${key}`, "a list of globs", value));
    settings[key] = globs;
  }
  return settings;
}
