import type { StoredFact } from "../../journal/events/outcome.ts";
import { checkClaims } from "../../verify/check-claims.ts";
import type { Check } from "../../verify/check.ts";
import { diskFiles } from "../../verify/files/disk.ts";

/** Checks facts that were true once against the files as they are now. Those about removed code are left out. */
export function recheck(root: string, facts: readonly StoredFact[]): Promise<Check[]> {
  const distinct = new Map(
    facts
      .filter(({ at }) => at !== "before")
      .map(({ file, startLine, endLine, exactText, claim }) => [
        JSON.stringify([file, startLine, exactText]),
        { file, startLine, endLine, exactText, claim },
      ]),
  );
  return checkClaims({ facts: [...distinct.values()] }, { after: diskFiles(root) });
}
