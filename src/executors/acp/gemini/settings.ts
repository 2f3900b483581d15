// What Gemini CLI's settings say about its login, its policies and the folders that it trusts.
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { pathInside } from "../../../workspace/store/disk.ts";
import { realPath } from "../../real-path.ts";
import { foldersUpTo, readText, settingsIn } from "../settings-file.ts";

const loginSchema = z.object({ security: z.object({ auth: z.object({ selectedType: z.string() }) }) });
const policiesSchema = z.object({ policyPaths: z.array(z.string()) });
const trustSchema = z.record(z.string(), z.string());

const LOGIN_VARIABLES = [
  "GEMINI_API_KEY",
  "GOOGLE_GEMINI_BASE_URL",
  "GEMINI_CLI_USE_COMPUTE_ADC",
  "CLOUD_SHELL",
];

const home = (): string => process.env.GEMINI_CLI_HOME || homedir();
export const geminiFolder = (): string => join(home(), ".gemini");
export const userSettingsFile = (): string => join(geminiFolder(), "settings.json");

/** Strongest first. Without `cwd` they leave out the project's, as Gemini CLI does where it is not trusted. */
function settingsFiles(cwd: string | undefined): string[] {
  const folder = process.platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli";
  const system = process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(folder, "settings.json");
  const defaults =
    process.env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), "system-defaults.json");
  return [system, ...(cwd ? [join(cwd, ".gemini/settings.json")] : []), userSettingsFile(), defaults];
}

const settingsOf = <Settings>(cwd: string | undefined, schema: z.ZodType<Settings>): Settings[] =>
  settingsFiles(cwd).flatMap((file) => settingsIn(readText(file), schema) ?? []);

/** Whether the user has chosen a way to log in, as Gemini CLI asks at its first start. */
export const hasChosenLogin = (cwd: string | undefined): boolean => settingsOf(cwd, loginSchema).length > 0;

/** False only if no setting, variable or `.env` file could log it in. */
export function mayBeLoggedIn(cwd: string): boolean {
  if (hasChosenLogin(cwd) || LOGIN_VARIABLES.some((name) => process.env[name])) return true;
  return [...foldersUpTo(cwd), home()]
    .flatMap((folder) => [join(folder, ".gemini/.env"), join(folder, ".env")])
    .some((file) => readText(file)?.includes("GEMINI_API_KEY"));
}

/** Whether the user has answered "Don't trust" for the folder. The rule with the longest path decides. */
export function isDistrusted(folder: string): boolean {
  const file = process.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiFolder(), "trustedFolders.json");
  const [rule] = Object.entries(settingsIn(readText(file), trustSchema) ?? {})
    .filter(([path, level]) => {
      const covered = resolve(level === "TRUST_PARENT" ? dirname(path) : path);
      return pathInside(realPath(covered) ?? covered, folder) !== undefined;
    })
    .toSorted(([a], [b]) => b.length - a.length);
  return rule?.[1] === "DO_NOT_TRUST";
}

/** The policies that it reads when it is given no `--policy`. */
export function usersPolicies(cwd: string | undefined): string[] {
  const paths = settingsOf(cwd, policiesSchema).flatMap(({ policyPaths }) => policyPaths);
  return paths.length > 0 ? paths : [join(geminiFolder(), "policies")];
}
