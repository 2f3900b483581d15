import { join } from "node:path";
import { packageRoot } from "../../paths/package-root.ts";

/** Where the build puts `src/proof/hooks`: the code that runs inside a project's own test runner. */
export const hookPath = (name: string): string => join(packageRoot(), "dist/hooks", name);
