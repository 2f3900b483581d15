// Where OpenCode's settings are, and what the user has chosen and forbidden in them.
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { repositoryOf } from "../../../verify/files/discovery.ts";
import { foldersUpTo, readText, settingsIn } from "../settings-file.ts";

const modelSchema = z.object({ model: z.string() });
const buildAgentSchema = z.object({ agent: z.object({ build: modelSchema }) });
const recentSchema = z.object({ recent: z.array(z.object({ providerID: z.string(), modelID: z.string() })) });
/** One action, or one for each pattern. */
const byPattern = <Value extends z.ZodType>(value: Value) =>
  z.preprocess((rules) => (typeof rules === "string" ? { "*": rules } : rules), z.record(z.string(), value));
const permissionSchema = z.object({ permission: byPattern(byPattern(z.string())) });
const buildPermissionSchema = z.object({ agent: z.object({ build: permissionSchema }) });

const inHome = (variable: string, otherwise: string): string =>
  join(process.env[variable] || join(homedir(), otherwise), "opencode");
const filesIn = (folder: string): string[] => [join(folder, "opencode.jsonc"), join(folder, "opencode.json")];

/** The folders in which it looks for a project's settings. */
export const projectFolders = (cwd: string): string[] => foldersUpTo(cwd, repositoryOf(cwd));

/** Strongest first. */
export function projectFiles(cwd: string): string[] {
  const folders = projectFolders(cwd);
  return [...folders.toReversed().map((folder) => join(folder, ".opencode")), ...folders].flatMap(filesIn);
}

function allSettings(cwd: string): (string | undefined)[] {
  const { OPENCODE_CONFIG, OPENCODE_CONFIG_CONTENT, OPENCODE_CONFIG_DIR } = process.env;
  const managed = process.platform === "darwin" ? "/Library/Application Support/opencode" : "/etc/opencode";
  const global = inHome("XDG_CONFIG_HOME", ".config");
  const files = [
    ...(OPENCODE_CONFIG_DIR ? filesIn(OPENCODE_CONFIG_DIR) : []),
    ...filesIn(join(homedir(), ".opencode")),
    ...(/^(1|true)$/i.test(process.env.OPENCODE_DISABLE_PROJECT_CONFIG ?? "") ? [] : projectFiles(cwd)),
    ...(OPENCODE_CONFIG ? [OPENCODE_CONFIG] : []),
    ...filesIn(global),
    join(global, "config.json"),
  ];
  return [...filesIn(managed).map(readText), OPENCODE_CONFIG_CONTENT, ...files.map(readText)];
}

/** The model in the user's settings, or else the one that they last picked in OpenCode itself. */
export function chosenModel(cwd: string): string | undefined {
  const texts = allSettings(cwd);
  const configured = [
    ...texts.map((text) => settingsIn(text, buildAgentSchema)?.agent.build.model),
    ...texts.map((text) => settingsIn(text, modelSchema)?.model),
  ]
    .map((model) => model?.replace(/\{env:([^}]+)\}/g, (_, name: string) => process.env[name] ?? ""))
    .find(Boolean);
  if (configured) return configured;
  const state = readText(join(inHome("XDG_STATE_HOME", ".local/state"), "model.json"));
  const [last] = settingsIn(state, recentSchema)?.recent ?? [];
  return last && `${last.providerID}/${last.modelID}`;
}

/** Rules under which it asks before each use of a tool, but for the uses that the user's own rules deny. */
export function askUnlessDenied(cwd: string, tool: "edit" | "bash"): Record<string, "ask" | "deny"> {
  const texts = allSettings(cwd).toReversed();
  const rules = [
    ...texts.map((text) => settingsIn(text, permissionSchema)),
    ...texts.map((text) => settingsIn(text, buildPermissionSchema)?.agent.build),
  ].flatMap((settings) => Object.entries({ ...settings?.permission["*"], ...settings?.permission[tool] }));
  // The last rule that matches decides.
  return {
    "*": "ask",
    ...Object.fromEntries(rules.map(([pattern, action]) => [pattern, action === "deny" ? "deny" : "ask"])),
  };
}
