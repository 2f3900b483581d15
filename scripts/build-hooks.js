// Puts the code that runs inside a project's test runner into dist/hooks. Each TypeScript file at the top of
// src/proof/hooks becomes one script. The files of other languages are copied.
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./packages.js";

const source = join(root, "src/proof/hooks");

export function buildHooks(options) {
  cpSync(source, join(root, "dist/hooks"), {
    recursive: true,
    filter: (path) => !/(\.ts|__pycache__)$/.test(path),
  });
  const entryPoints = readdirSync(source)
    .filter((name) => name.endsWith(".ts"))
    .map((name) => join(source, name));
  // They run on the project's Node, which may be older than ours.
  return build({ ...options, entryPoints, outdir: "dist/hooks", target: "node14", minifyWhitespace: false });
}
