// Which values count as secrets: in the environment, and in a `.env` file.
import { parseEnv } from "node:util";

export interface Secret {
  /** What its mask says, such as `API_KEY` or `API_KEY in .env`. */
  name: string;
  value: string;
}

const SECRET_NAME =
  /(^|_)(\w*KEY|\w*TOKEN|\w*SECRET|\w*PASSWORD|PASSWD|PASS|PASSPHRASE|PAT|CREDENTIALS?|AUTH)(_|$)/i;

/** In the environment, `PWD` is the current folder. */
const SECRET_NAME_IN_FILE = /(^|_)(PWD?|SALT|MNEMONIC)(_|$)/i;

/** Such a variable says where a secret is or how it is used, and masking it would spoil ordinary text. */
const ABOUT_A_SECRET = /_(FILE|PATH|DIR|SOCK|MODE|TYPE|NAME)$|^GIT_CONFIG_KEY_\d+$/i;

const PASSWORD_IN_URL = /^[a-z][\w+.-]*:\/\/[^/:@]*:([^/@]+)@/i;

/** A short value or a short word, such as `true` or `postgres`, turns up in text that has nothing to do with it. */
const TOO_COMMON = /^(.{0,7}|[a-z]{8})$/s;

const LOOPBACK =
  /(?:[a-z][\w+.-]*:\/\/(?:[^/@]*@)?)?(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])(?![\w.-])/gi;
const OTHER_ADDRESS = /:\/\/|^\d+(\.\d+){3}(:\d+)?$|^([\w-]+\.){2,}[a-z]+(:\d+)?$/i;

/** A word in any usual case, a number with its unit, or something as short as `v2`. */
const WORD_OR_NUMBER =
  /^(?:\p{Lu}?[\p{Ll}\p{Lo}\p{M}]{1,14}(?:\p{Lu}\p{Ll}{2,13})*|\p{Lu}{1,14}|\d{1,13}[a-z]{0,2}|.{0,3})$/u;

export const isTooCommon = (value: string): boolean => TOO_COMMON.test(value);

export const isEnvFile = (path: string): boolean => /(^|\/)\.env[^/]*$/.test(path);

const looksSecret = (name: string): boolean => SECRET_NAME.test(name) && !ABOUT_A_SECRET.test(name);

const passwordIn = (url: string): string => PASSWORD_IN_URL.exec(url)?.[1] ?? "";

/** Made of words, numbers and loopback addresses only, as `development` and `http://localhost:3000/api` are. */
function isOrdinary(value: string): boolean {
  const rest = value.replace(LOOPBACK, "");
  return !OTHER_ADDRESS.test(rest) && rest.split(/[\s_./,:=?&-]/).every((part) => WORD_OR_NUMBER.test(part));
}

export function secretsInEnvironment(env: NodeJS.ProcessEnv): Secret[] {
  return Object.entries(env)
    .map(([name, text = ""]) => ({ name, value: looksSecret(name) ? text.trim() : passwordIn(text) }))
    .filter(({ value }) => !isTooCommon(value));
}

/** `path` is relative to the workspace. It is part of each name, since two files may give one variable two values. */
export function secretsInFile(path: string, text: string): Secret[] {
  const place = encodeURI(path);
  return Object.entries(parseEnv(text.replace(/\r\n?/g, "\n")) as NodeJS.Dict<string>).flatMap(
    ([key, written = ""]) => {
      // Node 20 takes a comment or a stray line before a variable for a part of its name.
      const variable = /[\w.-]*$/.exec(key.trim())?.[0] ?? "";
      const value = written.trim();
      const named = looksSecret(variable) || SECRET_NAME_IN_FILE.test(variable);
      const isHarmless = isOrdinary(value) && (!named || value.search(LOOPBACK) === 0);
      return [
        { name: `${variable} in ${place}`, value: isHarmless ? "" : value },
        { name: `the password of ${variable} in ${place}`, value: passwordIn(value) },
      ].filter((secret) => !isTooCommon(secret.value));
    },
  );
}

const ASSIGNMENT = /(?<![\w-])(\w+)=["']?([^\s"'$]+)/g;
const URL_WITH_LOGIN = /[a-z][\w+.-]*:\/\/[^\s/]+@/gi;

/**
 * The secrets in one value of the configuration. `path` is the keys that lead to it. A test command's dummy, such as
 * `SECRET_KEY=testing`, is left alone, since a worker has to type that command.
 */
export function secretsInSetting(path: readonly string[], text: string): Secret[] {
  const [section = "", key = ""] = path.slice(-2);
  const place = `${encodeURIComponent(path.join("."))} in config.yaml`;
  const isNamed =
    ["env", "headers"].includes(section) &&
    (looksSecret(key.replaceAll("-", "_")) || /authorization$|^cookie$/i.test(key));
  return [
    { name: place, value: isNamed ? text.trim().replace(/^(Bearer|Basic|Token) +/i, "") : "" },
    ...[...text.matchAll(ASSIGNMENT)]
      .filter(([, name = "", value = ""]) => looksSecret(name) && !isOrdinary(value))
      .map(([, name, value = ""]) => ({ name: `${name} of ${place}`, value })),
    ...[...text.matchAll(URL_WITH_LOGIN)].map(([url], at) => ({
      name: `password ${at + 1} of ${place}`,
      value: passwordIn(url),
    })),
  ].filter(({ value }) => !isTooCommon(value));
}
