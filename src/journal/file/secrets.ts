import { createTextMask, knownSecrets, MASK, MASK_OPENING, masking } from "../../verify/secrets/mask.ts";

/**
 * Fields that the harness must read back exactly: its own words, and the names of phases, snapshots and files.
 * A value such as SONAR_PROJECT_KEY's is often a folder's name too.
 */
const STRUCTURAL = new Set([
  ..."type kind status reason cause decision".split(" "),
  ..."run key phase lane item landed".split(" "),
  ..."tree before after baseline base from to branch head".split(" "),
  ..."workspace scope changed conflicts".split(" "),
]);

/** Masks a text that comes in pieces. An ending that could be the start of a secret waits for the next piece. */
export function createStreamMask(env: NodeJS.ProcessEnv): (piece: string) => string {
  const secrets = knownSecrets(env);
  const maskText = masking(secrets);
  const longest = Math.max(0, ...secrets.map(({ value }) => value.length));
  let held = "";
  return (piece) => {
    const text = maskText(held + piece);
    let cut = Math.max(0, text.length - longest);
    while (cut < text.length && !secrets.some(({ value }) => value.startsWith(text.slice(cut)))) cut += 1;
    held = text.slice(cut);
    return text.slice(0, cut);
  };
}

/** Returns a function that copies an event with its secrets masked. */
export function createMask(env: NodeJS.ProcessEnv): <Event extends object>(event: Event) => Event {
  const maskText = createTextMask(env);

  function mask(value: unknown): unknown {
    if (typeof value === "string") return maskText(value);
    if (Array.isArray(value)) return value.map(mask);
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [maskText(name), mask(inner)]));
  }

  return <Event extends object>(event: Event): Event => {
    const fields = Object.entries(event).map(([name, value]) => [
      name,
      STRUCTURAL.has(name) ? value : mask(value),
    ]);
    return Object.fromEntries(fields) as Event;
  };
}

/**
 * For a value that `unmask` will read. Text that only looks like a mark gets one more space, so that it can
 * neither ask for a secret nor be taken for one that is missing.
 */
export function escapeMarks<T>(value: T): T {
  return JSON.parse(JSON.stringify(value).replaceAll("[masked ", "[masked  ")) as T;
}

/**
 * Puts the secrets back, from the environment and the `.env*` files as they are now, and names those that it lacks. Only for what went
 * through `escapeMarks`: anywhere else, a mark could be a model's forgery.
 */
export function unmask<T>(value: T, env: NodeJS.ProcessEnv): { value: T; missing: string[] } {
  const secrets = knownSecrets(env);
  const missing = new Set<string>();
  const markOrEscape = new RegExp(`\\${MASK_OPENING} |${MASK.source}`, "g");
  const json = JSON.stringify(value).replace(markOrEscape, (mark, name: string | undefined) => {
    if (name === undefined) return MASK_OPENING;
    const secret = secrets.find((known) => known.name === name)?.value;
    if (secret === undefined) missing.add(name);
    return secret === undefined ? mark : JSON.stringify(secret).slice(1, -1);
  });
  return { value: JSON.parse(json) as T, missing: [...missing] };
}
