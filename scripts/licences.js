// Writes dist/LICENSES.txt, which has the licence of every package that has code in a bundle.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./packages.js";

const PREFACE = "The files in this folder hold code from these packages, each under its own licence.";
const LICENCE_FILE = /^(licen[cs]e|copying|notice|third.?party)/i;
const RULE = "=".repeat(80);

/** The folder of each package that esbuild took at least one byte from. */
function bundledPackages(metafiles) {
  const folders = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([path]) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  return [...new Set(folders)].map((folder) => join(root, folder));
}

function entryOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LICENCE_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  if (texts.length === 0) {
    if (!license) throw new Error(`${name} states no licence, so it may not be bundled.`);
    const by = author ? ` Its author is ${author.name ?? author}.` : "";
    texts.push(`The package has no licence file. Its package.json names the licence ${license}.${by}`);
  }
  return [`${RULE}\n${name} ${version}${license ? ` (${license})` : ""}\n${RULE}`, ...texts].join("\n\n");
}

export function writeLicences(metafiles) {
  const entries = new Set(bundledPackages(metafiles).map(entryOf).toSorted());
  writeFileSync(join(root, "dist/LICENSES.txt"), `${[PREFACE, ...entries].join("\n\n\n")}\n`);
}
