// Claims and secrets. A mask in a claim stands for its secret and for nothing else, and a failure shows no secret.
import { basename } from "node:path";
import type { Failure } from "../check.ts";
import type { Fact } from "../claims.ts";
import { isOutside } from "../files/files.ts";
import { diagnoser } from "../match/diagnose.ts";
import { linesOf } from "../match/lines.ts";
import type { Rule } from "../match/rule.ts";
import { readSecrets } from "./env-files.ts";
import { knownSecrets, MASK, masking, onOneLine, spellingsOf } from "./mask.ts";
import { isEnvFile, type Secret } from "./recognize.ts";

const namesIn = (text: string): string[] => Array.from(text.matchAll(MASK), ([, name = ""]) => name);

/** The known secrets, and those of each `.env*` file that a mask in `texts` names. */
export function secretsFor(root: string, texts: readonly string[]): Secret[] {
  const named = new Set(texts.flatMap(namesIn).flatMap((name) => fileNamedBy(name) ?? []));
  return [...spellingsOf([...named].flatMap((path) => readSecrets(root, path))), ...knownSecrets()];
}

function fileNamedBy(name: string): string | undefined {
  const place = / in (\S+?)(?: as JSON|, line \d+)?$/.exec(name)?.[1] ?? "";
  try {
    const path = decodeURI(place);
    return isEnvFile(basename(path)) && !isOutside(path) && !path.includes("/../") ? path : undefined;
  } catch {
    return undefined;
  }
}

/** A mask of none of these secrets stays as it is. */
export const unmaskText = (text: string, secrets: readonly Secret[]): string =>
  text.replace(MASK, (mask, name: string) => secrets.find((secret) => secret.name === name)?.value ?? mask);

/** Judges the facts that do not match a file as they are written. It gives nothing for one that is true unmasked. */
export function secondLook(
  text: string,
  secrets: readonly Secret[],
): (fact: Fact, rule: Rule) => Failure | undefined {
  const present = secrets.filter(({ value }) => text.includes(value));
  const mask = masking(onOneLine(secrets));
  const file = linesOf(text);
  let diagnose: ReturnType<typeof diagnoser> | undefined;

  return (fact, rule) => {
    const quote = unmaskText(fact.exactText, [...present, ...secrets]);
    if (quote !== fact.exactText && rule(file, fact, quote)) return undefined;

    const unknown = namesIn(quote).find((name) => !text.includes(name));
    if (unknown !== undefined) {
      // The cited lines may hold that very secret, so they are not shown.
      return {
        code: "TEXT_DIFFERS",
        error: `The quote masks ${unknown}, which is no secret that is set here.`,
      };
    }
    diagnose ??= diagnoser(linesOf(mask(text)));
    return diagnose({ ...fact, exactText: mask(quote) }, rule);
  };
}
