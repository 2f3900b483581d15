// The part of the configuration that a turn is proved by.
import { join } from "node:path";
import { codexHome } from "../../executors/codex/account.ts";
import { UsageError } from "../../text/usage-error.ts";
import type { SandboxSettings } from "../../workspace/copies/confinement.ts";
import { type Config, configFolders, loadConfig } from "../config/config.ts";
import { sandboxSettings } from "../config/sandbox.ts";
import { secretsInConfig } from "../config/secrets.ts";
import { consentFile, isTurnedOn } from "./place.ts";

export interface Settings extends Pick<Config, "tests" | "fork"> {
  sandbox: Omit<SandboxSettings, "folders">;
  mayRunUnconfined: boolean;
  /** Whether the configuration holds any, in whichever part. */
  hasSecrets: boolean;
}

/** Unlike a job's checks, the hook's tests get the network only where the configuration says so. */
export function readSettings(root: string): Settings | { problem: string } {
  try {
    const config = loadConfig(root);
    const { folders: _folders, ...sandbox } = sandboxSettings(config, root, "");
    return {
      tests: config.tests,
      fork: config.fork,
      sandbox: { ...sandbox, network: config.sandbox.network === true },
      mayRunUnconfined: isTurnedOn(root),
      hasSecrets: secretsInConfig(config).length > 0,
    };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { problem: `The configuration has a fault: ${error.message}` };
  }
}

/** All that `readSettings` reads. */
export const filesOfSettings = (root: string): string[] => [
  ...Object.values(configFolders(root)).flatMap((folder) => [
    join(folder, "config.yaml"),
    join(folder, "config.yml"),
  ]),
  join(codexHome(root), "config.toml"),
  consentFile(root),
];
