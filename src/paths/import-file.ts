import { pathToFileURL } from "node:url";

/** Loads a module that is not bundled. `scripts/build-agent.js` replaces this file, so use no other `import()` for one. */
export const importFile = (path: string): Promise<unknown> => import(pathToFileURL(path).href);
