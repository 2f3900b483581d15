// Replaces secrets by masks such as `[masked API_KEY]`, and masks by secrets.
import { isTooCommon, type Secret, secretsInEnvironment } from "./recognize.ts";

export const MASK_OPENING = "[masked ";

/** One with a second space after its opening is escaped text, and no mask. */
export const MASK = /\[masked (\w[\w .%/@+~=,;:&$#!?*'()-]{0,500})\]/g;

/** Like the environment, these belong to the process. None is forgotten, since a replaced key may still work. */
let learned: readonly Secret[] = [];

/** From now on, every mask of this process hides these too. */
export function addSecrets(secrets: readonly Secret[]): void {
  const identity = ({ name, value }: Secret): string => `${name}\n${value}`;
  const latest = new Set(secrets.map(identity));
  // The latest come first, so that a mask stands for the value that its variable has now.
  learned = [...secrets, ...learned.filter((known) => !latest.has(identity(known)))];
}

/** Each secret as it is, as JSON spells it, and line by line, as a patch or a numbered file shows it. */
export function spellingsOf(secrets: readonly Secret[]): Secret[] {
  const others = secrets.flatMap(({ name, value }) => [
    { name: `${name} as JSON`, value: JSON.stringify(value).slice(1, -1) },
    ...value
      .split(/\r?\n/)
      .map((line, index) => ({ name: `${name}, line ${index + 1}`, value: line.trim() })),
  ]);
  const wholes = new Set(secrets.map(({ value }) => value));
  return [...secrets, ...others.filter(({ value }) => !wholes.has(value) && !isTooCommon(value))];
}

/** Those from files come first, so that a value that is in both gets the mask that another shell can read too. */
export const knownSecrets = (env: NodeJS.ProcessEnv = process.env): Secret[] =>
  spellingsOf([...learned, ...secretsInEnvironment(env)]);

/** Masks the longest secret first. Masking a masked text changes nothing. */
export function masking(secrets: readonly Secret[]): (text: string) => string {
  const masks = new Map<string, string>();
  for (const { name, value } of secrets) {
    const mask = `${MASK_OPENING}${name}]`;
    if (!masks.has(value)) masks.set(value, mask);
    masks.set(mask, mask);
  }
  const longestFirst = [...masks].toSorted(([a], [b]) => b.length - a.length);
  return (text) => {
    const present = longestFirst.filter(([value]) => text.includes(value));
    return present.length === 0 ? text : replaceEach(text, present);
  };
}

/** A replacement is not searched for the later values. */
function replaceEach(text: string, [first, ...rest]: readonly [string, string][]): string {
  if (!first) return text;
  const [value, mask] = first;
  return text
    .split(value)
    .map((piece) => replaceEach(piece, rest))
    .join(mask);
}

/** For many texts. It reads the environment once, and takes in the secrets that are added later. */
export function createTextMask(env: NodeJS.ProcessEnv): (text: string) => string {
  const own = secretsInEnvironment(env);
  let last: { learned: readonly Secret[]; mask: (text: string) => string } | undefined;
  return (text) => {
    if (last?.learned !== learned) last = { learned, mask: masking(spellingsOf([...learned, ...own])) };
    return last.mask(text);
  };
}

/** Every line keeps its number: a secret of several lines is masked line by line. Mask a text before cutting it. */
export function maskByLine(text: string, env: NodeJS.ProcessEnv = process.env): string {
  return masking(onOneLine(knownSecrets(env)))(text);
}

export const onOneLine = (secrets: readonly Secret[]): Secret[] =>
  secrets.filter(({ value }) => !value.includes("\n"));
