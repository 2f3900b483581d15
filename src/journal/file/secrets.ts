const SECRET_NAME =
  /(^|_)(\w*KEY|\w*TOKEN|\w*SECRET|\w*PASSWORD|PASSWD|PASS|PASSPHRASE|PAT|CREDENTIALS?|AUTH)(_|$)/i;

/** Such a variable says where a secret is or how it is used, and masking it would spoil ordinary text. */
const ABOUT_A_SECRET = /_(FILE|PATH|DIR|SOCK|MODE|TYPE|NAME)$|^GIT_CONFIG_KEY_\d+$/i;

const PASSWORD_IN_URL = /^[a-z][\w+.-]*:\/\/[^/:@]*:([^/@]+)@/i;

/** A short value or a short word, such as `true` or `postgres`, turns up in text that has nothing to do with it. */
const TOO_COMMON = /^(.{0,7}|[a-z]{8})$/s;

/**
 * Fields that the harness must read back exactly: its own words, and the names of phases, snapshots and files.
 * A value such as SONAR_PROJECT_KEY's is often a folder's name too.
 */
const STRUCTURAL = new Set([
  ..."type kind status reason cause decision".split(" "),
  ..."run key phase lane item landed".split(" "),
  ..."tree before after baseline base from to".split(" "),
  ..."workspace scope changed conflicts".split(" "),
]);

function secretsIn(env: NodeJS.ProcessEnv): { name: string; value: string }[] {
  return Object.entries(env)
    .map(([name, text = ""]) => {
      const named = SECRET_NAME.test(name) && !ABOUT_A_SECRET.test(name);
      return { name, value: named ? text.trim() : (PASSWORD_IN_URL.exec(text)?.[1] ?? "") };
    })
    .filter(({ value }) => !TOO_COMMON.test(value))
    .toSorted((a, b) => b.value.length - a.value.length);
}

const masking =
  (secrets: ReturnType<typeof secretsIn>) =>
  (text: string): string =>
    secrets.reduce((masked, { name, value }) => masked.replaceAll(value, () => `[masked ${name}]`), text);

/** For a file or a patch, whose lines must keep their numbers: each line of a secret is masked by itself. */
export function maskByLine(text: string, env: NodeJS.ProcessEnv): string {
  const lines = secretsIn(env).flatMap(({ name, value }) =>
    value.split(/\r?\n/).map((line) => ({ name, value: line })),
  );
  return masking(lines.filter(({ value }) => !TOO_COMMON.test(value)))(text);
}

/** Masks a text that comes in pieces. An ending that could be the start of a secret waits for the next piece. */
export function createStreamMask(env: NodeJS.ProcessEnv): (piece: string) => string {
  const secrets = secretsIn(env);
  const maskText = masking(secrets);
  let held = "";
  return (piece) => {
    const text = maskText(held + piece);
    let cut = Math.max(0, text.length - (secrets[0]?.value.length ?? 0));
    while (cut < text.length && !secrets.some(({ value }) => value.startsWith(text.slice(cut)))) cut += 1;
    held = text.slice(cut);
    return text.slice(0, cut);
  };
}

/** Returns a function that copies an event with the values of secret-looking variables masked. */
export function createMask(env: NodeJS.ProcessEnv): <Event extends object>(event: Event) => Event {
  const secrets = secretsIn(env);
  const maskText = masking(secrets);

  function mask(value: unknown): unknown {
    if (typeof value === "string") return maskText(value);
    if (Array.isArray(value)) return value.map(mask);
    if (typeof value !== "object" || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [maskText(name), mask(inner)]));
  }

  return <Event extends object>(event: Event): Event => {
    if (secrets.length === 0) return event;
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
 * Puts the secrets back, from the environment as it is now, and names those that it lacks. Only for what went
 * through `escapeMarks`: anywhere else, a mark could be a model's forgery.
 */
export function unmask<T>(value: T, env: NodeJS.ProcessEnv): { value: T; missing: string[] } {
  const secrets = new Map(secretsIn(env).map((secret) => [secret.name, secret.value]));
  const missing = new Set<string>();
  const json = JSON.stringify(value).replace(/\[masked (?: |(\w+)\])/g, (mark, name: string | undefined) => {
    if (name === undefined) return "[masked ";
    const secret = secrets.get(name);
    if (secret === undefined) missing.add(name);
    return secret === undefined ? mark : JSON.stringify(secret).slice(1, -1);
  });
  return { value: JSON.parse(json) as T, missing: [...missing] };
}
