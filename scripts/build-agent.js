// Bundles harness-agent as one script, with V8's compiled code beside it. Node 20 caches no modules, and
// loading them anew took a third of a short command's time.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./packages.js";

/** A script has no `import`, so what is not bundled comes through the arguments that bin/load-agent.js gives it. */
const throughArguments = (external) => ({
  name: "through-arguments",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[^./]/ }, ({ path, kind }) => {
      if (!isBuiltin(path) && !external.includes(path)) return undefined;
      return kind === "require-call" ? { path, external: true } : { path, namespace: "required" };
    });
    onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(path)});`,
    }));
    onLoad({ filter: /src.paths.import-file\.ts$/ }, () => ({
      contents: "export const importFile = importOutsideBundle;",
    }));
  },
});

export async function buildAgent({ external, plugins, define, ...options }) {
  const bundle = await build({
    ...options,
    entryPoints: ["src/cli/harness-agent.ts"],
    // Names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 500,
    write: false,
    banner: { js: '(async function (require, bundleUrl, importOutsideBundle) { "use strict";' },
    footer: { js: "})" },
    define: { ...define, "import.meta.url": "bundleUrl" },
    plugins: [...plugins, throughArguments(external)],
  });
  // Pure ASCII is read much sooner. esbuild has escaped all but the regular expressions.
  const ascii = bundle.outputFiles[0].text.replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  mkdirSync(join(root, "dist"), { recursive: true });
  writeFileSync(join(root, "dist/harness-agent.js"), ascii);
  return bundle;
}

/** A run that takes a while changes V8's flags, and code that was saved under those would never be accepted. */
const WARM_UP = `
  require("node:v8").setFlagsFromString = () => {};
  require(${JSON.stringify(join(root, "bin/load-agent.js"))})({ save: true });`;

/** V8 saves only the functions that have run, and the demo runs most of those that a job needs. */
export function saveCompiledCode() {
  const scratch = mkdtempSync(join(tmpdir(), "harness-kit-build-"));
  const program = join(scratch, "warm-up.cjs");
  writeFileSync(program, WARM_UP);
  // If it fails, the binary only starts more slowly.
  spawnSync(process.execPath, [program, "demo"], {
    env: { PATH: process.env.PATH, HOME: scratch, TMPDIR: scratch },
    stdio: "ignore",
    timeout: 60_000,
  });
  rmSync(scratch, { recursive: true, force: true });
}
