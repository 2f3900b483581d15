import { existsSync } from "node:fs";
import { join } from "node:path";
import type { TestTerms } from "../../journal/events/proof.ts";
import { userConfigFolder } from "../../paths/config-home.ts";
import { packageRoot } from "../../paths/package-root.ts";
import { formatCommand } from "../../text/format.ts";
import { quote, suggest } from "../../text/nearest.ts";
import { UsageError } from "../../text/usage-error.ts";
import { addSecrets } from "../../verify/secrets/mask.ts";
import { conform } from "../../workflow/load/conform.ts";
import { Findings, formatDiagnostic } from "../../workflow/load/diagnostic.ts";
import { readTestSettings } from "../../workflow/load/read/tests.ts";
import { readText } from "../../workflow/load/read-text.ts";
import { BUILT_IN_EXECUTORS, executorMistake } from "../../workflow/load/schema.ts";
import type { YamlPosition } from "../../workflow/load/yaml-position.ts";
import { parseYaml } from "../../workflow/load/yaml.ts";
import type { Json } from "../../workflow/model.ts";
import { isMap } from "../../workflow/values/value.ts";
import { type ConfigFile, configSchema } from "./config-schema.ts";
import { secretsInConfig } from "./secrets.ts";

type Section<K extends keyof ConfigFile> = NonNullable<ConfigFile[K]>;

export interface Config {
  /** `auto` unless set. */
  executor: string;
  /** The built-in agent's model. `HARNESS_MODEL` wins over the files. */
  model: string | undefined;
  providers: Section<"providers">;
  executors: Section<"executors">;
  inputs: Record<string, Json>;
  tests: Partial<TestTerms>;
  fork: { copy: string[]; setup?: string | string[] | undefined };
  sandbox: { enabled: boolean; write: string[]; env: string[]; network: boolean | undefined };
  mcp: Section<"mcp">;
  /** The Chromium that the built-in `browser` server drives. */
  browser: string | undefined;
  notify: string | string[] | undefined;
  temporal: Section<"temporal">;
  gitRemote: string | undefined;
  verify: Section<"verify">;
}

/** The folders that hold `config.yaml`, `workflows/`, `skills/` and `memory/`. */
export function configFolders(workspace: string): { project: string; user: string } {
  return { project: join(workspace, ".harness-kit"), user: userConfigFolder() };
}

/** Where a workflow's name is looked up, in order: the project's, the user's and the shipped ones. */
export function workflowFolders(workspace: string): string[] {
  const { project, user } = configFolders(workspace);
  return [project, user, packageRoot()].map((folder) => join(folder, "workflows"));
}

/**
 * The project's configuration over the user's. Throws a UsageError that lists every fault in them. From now on,
 * this process masks the secrets in it.
 */
export function loadConfig(workspace: string): Config {
  const findings = new Findings();
  const folders = configFolders(workspace);
  const user = readLayer(folders.user, findings);
  const project = readLayer(folders.project, findings);
  const [under, over] = [user.keys, project.keys];
  const config: Config = {
    executor: over.executor ?? under.executor ?? "auto",
    model: process.env.HARNESS_MODEL || (over.model ?? under.model),
    providers: mergeEach(under.providers, over.providers),
    executors: mergeEach(under.executors, over.executors),
    inputs: { ...under.inputs, ...over.inputs } as Record<string, Json>,
    tests: { ...testTermsOf(under.tests), ...testTermsOf(over.tests) },
    fork: { copy: [], ...under.fork, ...over.fork },
    sandbox: mergeSandbox(under.sandbox, over.sandbox),
    mcp: { ...under.mcp, ...over.mcp },
    browser: over.browser ?? under.browser,
    notify: over.notify ?? under.notify,
    temporal: { ...under.temporal, ...over.temporal },
    gitRemote: over.gitRemote ?? under.gitRemote,
    verify: { ...under.verify, ...over.verify },
  };

  addSecrets(secretsInConfig(config));

  // A project has one test command, under whichever of the two keys it is written.
  const { inputs, tests } = config;
  if (typeof inputs.test === "string") tests.run ??= inputs.test;
  if (tests.run !== undefined) inputs.test ??= formatCommand(tests.run);

  const executors = [...new Set([...BUILT_IN_EXECUTORS, ...user.executors, ...project.executors])];
  if (!executors.includes(config.executor)) {
    const message = `unknown executor ${quote(config.executor)}${suggest(config.executor, executors)}`;
    (over.executor ? project : user).place?.at("executor").error(message);
  }
  for (const [name, settings] of Object.entries(config.executors)) {
    const mistake = executorMistake(name, settings);
    if (mistake === undefined) continue;
    const place = (over.executors?.[name] ? project : user).place?.at("executors").at(name);
    place?.key.error(mistake);
  }

  const { errors } = findings;
  if (errors.length > 0) throw new UsageError(errors.map((error) => formatDiagnostic(error)).join("\n"));
  return config;
}

interface Layer {
  keys: ConfigFile;
  /** The executors it names, even with faulty settings. */
  executors: string[];
  place?: YamlPosition;
}

function readLayer(folder: string, findings: Findings): Layer {
  const empty = { keys: {}, executors: [] };
  const file = join(folder, "config.yaml");
  const result = readText(file);
  if ("problem" in result) {
    const misnamed = join(folder, "config.yml");
    if (!result.missing) findings.error({ file, message: `this file ${result.problem}` });
    else if (existsSync(misnamed)) {
      findings.error({ file: misnamed, message: "rename this file to config.yaml" });
    }
    return empty;
  }
  const yaml = parseYaml(file, result.text, findings);
  if (!yaml || yaml.value === null) return empty;

  const { value, place } = yaml;
  const keys = conform(configSchema, value, place);
  // An input's type is not known yet, so a number keeps its spelling until a workflow asks for it.
  const inputs = Object.entries(keys.inputs ?? {}).map(([name, input]): [string, unknown] => [
    name,
    typeof input === "number" ? place.at("inputs").at(name).spelling(input) : input,
  ]);
  const executors = isMap(value) && isMap(value.executors) ? Object.keys(value.executors) : [];
  return { keys: { ...keys, inputs: Object.fromEntries(inputs) }, executors, place };
}

function mergeEach<T extends object>(
  under: Record<string, T> = {},
  over: Record<string, T> = {},
): Record<string, T> {
  const merged = Object.entries(over).map(([name, entry]): [string, T] => [
    name,
    { ...under[name], ...entry },
  ]);
  return { ...under, ...Object.fromEntries(merged) };
}

function mergeSandbox(under: ConfigFile["sandbox"], over: ConfigFile["sandbox"]): Config["sandbox"] {
  const [lower = {}, upper = {}] = [under, over].filter((keys) => typeof keys === "object");
  const { write = [], env = [], network } = { ...lower, ...upper };
  return { enabled: (over ?? under) !== false, write, env, network };
}

function testTermsOf(tests: ConfigFile["tests"] = {}): Partial<TestTerms> {
  if (typeof tests === "string") return { run: tests };
  const { run, prove } = tests;
  return {
    ...readTestSettings(tests),
    ...(run !== undefined && { run }),
    ...(prove !== undefined && { prove }),
  };
}
