// A change that needs a file which git ignores works here, and in no other checkout.
import type { Finding } from "../../journal/events/proof.ts";
import { isEnvFile } from "../../verify/secrets/recognize.ts";
import { type Snapshot, Workspace } from "../../workspace/workspace.ts";
import { filesNamedIn, type IgnoredEntry, stemOf } from "../runs/ignored-files.ts";

const MOST_SEARCHES = 20;

/** The entries, without those that the change names and the old files never did. */
export async function withoutNewlyNamed(
  { store }: Workspace,
  before: Snapshot,
  entries: readonly IgnoredEntry[],
  addedText: string,
): Promise<IgnoredEntry[]> {
  const named = filesNamedIn(addedText, entries).filter((file) => !isEnvFile(file));
  const fresh = new Set<string>();
  for (const file of named.slice(0, MOST_SEARCHES)) {
    const found = await store.reader(["grep", "-lFw", "-e", stemOf(file), before], { accept: [1] });
    if (found.length === 0) fresh.add(file);
  }
  return entries.filter(({ files }) => !files.some((file) => fresh.has(file)));
}

/** Adds the likely file to each failure that names one of those that the copy was not given. */
export function namingIgnored(
  findings: readonly Finding[],
  withheld: readonly IgnoredEntry[],
  addedText: string,
  prefix: string,
): Finding[] {
  if (withheld.length === 0) return [...findings];
  const inChange = new Set(filesNamedIn(addedText, withheld));
  const hints = new Map<string, string | undefined>();
  function likelyFile(text: string): string | undefined {
    const inFailure = filesNamedIn(text, withheld);
    return (
      inFailure.find((file) => inChange.has(file)) ??
      inFailure.find((file) => text.includes(file.slice(prefix.length))) ??
      [...inChange].find((file) => addedText.includes(file.slice(file.lastIndexOf("/") + 1)))
    );
  }
  return findings.map((found) => {
    if (found.code !== "BROKEN") return found;
    const text = found.detail ?? found.message;
    if (!hints.has(text) && hints.size < MOST_SEARCHES) hints.set(text, likelyFile(text));
    const file = hints.get(text)?.slice(prefix.length);
    const hint = `It may need ${file}, which git ignores, so that no other checkout has it.`;
    return file === undefined
      ? found
      : { ...found, message: `${found.message.replace(/\.?$/, ".")} ${hint}` };
  });
}
