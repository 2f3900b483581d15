import { join } from "node:path";
import { importFile } from "../../paths/import-file.ts";
import { packageRoot } from "../../paths/package-root.ts";

/** How a project's tests are run. The rules are the shipped workflows', whose copies must work by themselves. */
export async function testCommandOf(root: string): Promise<string | undefined> {
  const rules = join(packageRoot(), "workflows/shared/commands.mjs");
  const { commandOf } = (await importFile(rules)) as {
    commandOf: (name: string, root: string) => string | undefined;
  };
  try {
    return commandOf("test", root);
  } catch {
    // A broken package.json tells nothing, and is no reason to refuse a first configuration.
    return undefined;
  }
}
