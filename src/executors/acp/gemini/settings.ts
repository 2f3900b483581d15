// What Gemini CLI's settings say about its login and its policies.
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import * as z from "zod";
import { foldersUpTo, readText, settingsIn } from "../settings-file.ts";

const loginSchema = z.object({ security: z.object({ auth: z.object({ selectedType: z.string() }) }) });
const policiesSchema = z.object({ policyPaths: z.array(z.string()) });

const LOGIN_VARIABLES = [
  "GEMINI_API_KEY",
  "GOOGLE_GEMINI_BASE_URL",
  "GEMINI_CLI_USE_COMPUTE_ADC",
  "CLOUD_SHELL",
];

const home = (): string => process.env.GEMINI_CLI_HOME || homedir();
export const geminiFolder = (): string => join(home(), ".gemini");
export const userSettingsFile = (): string => join(geminiFolder(), "settings.json");

/** Strongest first. */
function settingsFiles(cwd: string): string[] {
  const folder = process.platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli";
  const system = process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(folder, "settings.json");
  const defaults =
    process.env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), "system-defaults.json");
  return [system, join(cwd, ".gemini/settings.json"), userSettingsFile(), defaults];
}

const settingsOf = <Settings>(cwd: string, schema: z.ZodType<Settings>): Settings[] =>
  settingsFiles(cwd).flatMap((file) => settingsIn(readText(file), schema) ?? []);

/** Whether the user has chosen a way to log in, as Gemini CLI asks at its first start. */
export const hasChosenLogin = (cwd: string): boolean => settingsOf(cwd, loginSchema).length > 0;

/** False only if no setting, variable or `.env` file could log it in. */
export function mayBeLoggedIn(cwd: string): boolean {
  if (hasChosenLogin(cwd) || LOGIN_VARIABLES.some((name) => process.env[name])) return true;
  return [...foldersUpTo(cwd), home()]
    .flatMap((folder) => [join(folder, ".gemini/.env"), join(folder, ".env")])
    .some((file) => readText(file)?.includes("GEMINI_API_KEY"));
}

/** The policies that it reads when it is given no `--policy`. */
export function usersPolicies(cwd: string): string[] {
  const paths = settingsOf(cwd, policiesSchema).flatMap(({ policyPaths }) => policyPaths);
  return paths.length > 0 ? paths : [join(geminiFolder(), "policies")];
}
