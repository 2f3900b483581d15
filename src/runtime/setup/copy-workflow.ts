import { cpSync, existsSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { packageRoot } from "../../paths/package-root.ts";
import { suggest } from "../../text/nearest.ts";
import { UsageError } from "../../text/usage-error.ts";
import { workflowsIn } from "../../workflow/load/sources.ts";
import { configFolders } from "../config/config.ts";

/**
 * Copies a shipped workflow into the project, where it hides the original, and gives the paths that it made.
 * A workflow is NAME.yaml, the folder NAME and the folder `shared`. No file is overwritten.
 */
export function copyWorkflow(root: string, name: string): string[] {
  const [from, to] = [join(packageRoot(), "workflows"), join(configFolders(root).project, "workflows")];
  const shipped = workflowsIn([from]);
  if (!shipped.has(name)) {
    throw new UsageError(
      `There is no shipped workflow ${JSON.stringify(name)}${suggest(name, shipped.keys())}`,
    );
  }
  const existing = workflowsIn([to]).get(name);
  if (existing) throw new UsageError(`${relative(root, existing)} exists already.`);

  const entries = readdirSync(from).filter((entry) => [`${name}.yaml`, name, "shared"].includes(entry));
  const made = entries.map((entry) => join(to, entry)).filter((path) => !existsSync(path));
  for (const entry of entries) cpSync(join(from, entry), join(to, entry), { recursive: true, force: false });
  return made.map((path) => relative(root, path));
}
