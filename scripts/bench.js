// `npm run bench [NAME]...`: runs the benchmarks in test/bench, one after another.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL("../test/bench", import.meta.url));
const known = readdirSync(folder).flatMap((file) => /^(.+)\.js$/.exec(file)?.[1] ?? []);
const names = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = names.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`There is no benchmark named ${unknown}. There are: ${known.join(", ")}.`);
  process.exit(2);
}

// These need the peers: Temporal's packages, or playwright-core.
if (names.some((name) => name === "remote" || name.startsWith("web-"))) process.argv.push("--peers");
await import("./setup.js");
for (const name of names) {
  console.log(`\n${name}\n`);
  const { status } = spawnSync(process.execPath, [join(folder, `${name}.js`)], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
