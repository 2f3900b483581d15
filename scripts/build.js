// Bundles the binaries, the library, the PI extension and the page into dist/. That keeps start-up short.
import { rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { buildAgent, saveCompiledCode } from "./build-agent.js";
import { buildHooks } from "./build-hooks.js";
import { writeLicences } from "./licences.js";
import { trimPackages } from "./trim-packages.js";

const root = fileURLToPath(new URL("..", import.meta.url));

const shared = {
  absWorkingDir: root,
  outdir: "dist",
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  mainFields: ["module", "main"],
  logLevel: "warning",
  metafile: true,
  // Bundled CommonJS packages still call require() for Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
};

const engine = {
  ...shared,
  plugins: [trimPackages],
  define: { "process.env.NODE_ENV": '"production"' },
  external: ["fs-native-extensions"],
};

// harness-verify runs at every commit, and Node loads one CommonJS file much sooner than a set of modules.
// Large libraries that most runs do without get files of their own.
const verifier = {
  ...shared,
  format: "cjs",
  banner: {},
  minifyWhitespace: true,
  outExtension: { ".js": ".cjs" },
};
const seldomNeeded = ["yaml", "fast-glob", "picomatch"];

const changeApart = {
  name: "change-apart",
  setup: ({ onResolve }) =>
    onResolve({ filter: /verify.change\.ts$/ }, () => ({ path: "./verify-change.cjs", external: true })),
};

rmSync(new URL("../dist", import.meta.url), { recursive: true, force: true });
const bundles = await Promise.all([
  buildAgent(engine),
  build({
    ...engine,
    entryPoints: {
      index: "src/runtime/index.ts",
      pi: "src/integrations/pi/extension.ts",
      verify: "src/verify/index.ts",
    },
    splitting: true,
    // Names stay, for stack traces.
    minifyWhitespace: true,
    lineLimit: 500,
  }),
  build({
    ...verifier,
    entryPoints: ["src/cli/harness-verify.ts"],
    alias: Object.fromEntries(seldomNeeded.map((name) => [name, `./verify-${name}.cjs`])),
    external: ["*.cjs"],
    plugins: [changeApart],
    supported: { "dynamic-import": false },
  }),
  build({
    ...engine,
    ...verifier,
    entryPoints: { "verify-change": "src/cli/verify/change.ts" },
    banner: { js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
    define: { ...engine.define, "import.meta.url": "bundleUrl" },
  }),
  build({ ...engine, ...verifier, entryPoints: ["src/cli/quick-hook.ts"] }),
  buildHooks(verifier),
  build({
    absWorkingDir: root,
    entryPoints: ["index.html", "page.tsx", "page.css", "icon.svg"].map((file) => `src/web/page/${file}`),
    outdir: "dist/web",
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2023",
    alias: { react: "preact/compat" },
    loader: { ".html": "copy", ".svg": "copy" },
    logLevel: "warning",
    metafile: true,
  }),
  build({ ...verifier, entryPoints: seldomNeeded.map((name) => ({ in: name, out: `verify-${name}` })) }),
]);
writeLicences(bundles.map(({ metafile }) => metafile));
saveCompiledCode();
