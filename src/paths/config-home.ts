import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** The user's own folder of configuration. As XDG has it, a relative path in the variable does not count. */
export function userConfigFolder(): string {
  const { XDG_CONFIG_HOME = "" } = process.env;
  return join(isAbsolute(XDG_CONFIG_HOME) ? XDG_CONFIG_HOME : join(homedir(), ".config"), "harness-kit");
}
