// `node scripts/build-types.js [FOLDER]`: writes the library's declarations, by default to dist/types.
// They need no other package: those of zod, from which many of ours are inferred, are copied in.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { root, run } from "./packages.js";

const ENTRIES = ["runtime/index.ts", "verify/index.ts"];
const SPECIFIER = /(?<=^(?:import|export) (?:.* from )?"|\bimport\(")[^"]+/gm;

const target = resolve(process.argv[2] ?? join(root, "dist/types"));
const emitted = mkdtempSync(join(tmpdir(), "harness-kit-types-"));
process.on("exit", () => rmSync(emitted, { recursive: true }));
const written = new Set();

/** Copies a module's declarations, and all that they import. `module` is its path in the target. */
function copy(module) {
  const path = module.replace(/\.(js|tsx?)$/, ".d.ts");
  if (written.has(path)) return;
  written.add(path);

  const source = join(path.startsWith("zod/") ? join(root, "node_modules") : emitted, path);
  const text = readFileSync(source, "utf8").replace(SPECIFIER, (specifier) => follow(specifier, path));
  mkdirSync(dirname(join(target, path)), { recursive: true });
  writeFileSync(join(target, path), text);
}

/** Copies what `importer` imports, and gives the specifier that finds it in the target. */
function follow(specifier, importer) {
  if (isBuiltin(specifier)) return specifier;
  if (specifier === "zod") return follow(`./${relative(dirname(importer), "zod/index.js")}`, importer);
  if (!specifier.startsWith(".")) {
    throw new Error(`The library's types reach ${specifier} through ${importer}, and users do not have it.`);
  }
  copy(join(dirname(importer), specifier));
  return specifier;
}

run(root, "node_modules/.bin/tsc", "--project", "tsconfig.types.json", "--outDir", emitted);
ENTRIES.forEach(copy);
