// Finds a project's commands from its files. `harness-agent init` loads this too, so that the two agree.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readJson, readText } from "./files.mjs";
import { pythonTestCommand } from "./python-command.mjs";

/** A file that marks a kind of project, with that kind's commands. */
const KINDS = [
  ["Cargo.toml", { test: "cargo test", build: "cargo build --release" }],
  ["go.mod", { test: "go test ./...", build: "go build ./..." }],
  ["uv.lock", { build: "uv build" }],
  ["poetry.lock", { build: "poetry build" }],
  ["gradlew", { test: "./gradlew test", build: "./gradlew assemble" }],
  ["mvnw", { test: "./mvnw -B test", build: "./mvnw -B package" }],
  ["pom.xml", { test: "mvn -B test", build: "mvn -B package" }],
  ...["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"].map((file) => [
    file,
    { test: "gradle test", build: "gradle assemble" },
  ]),
  ["mix.exs", { test: "mix test", build: "mix compile" }],
  [".rspec", { test: "bundle exec rspec" }],
  ["deno.json", { test: "deno test" }],
  ["Package.swift", { test: "swift test", build: "swift build" }],
];

const MANAGERS = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };

/**
 * The command for `name`, which is test, build or smoke. Throws a Refusal if package.json is broken.
 * `installed` is the folder that has the project's ignored files.
 */
export function commandOf(name, root = ".", installed = root) {
  const isThere = ([file]) => existsSync(join(root, file));
  const manifest = readJson(join(root, "package.json"));
  const script = manifest?.scripts?.[name];
  // `npm init` writes a test script that only fails.
  if (typeof script === "string" && script && !script.includes("no test specified")) {
    const declared = /^(npm|pnpm|yarn|bun)@/.exec(manifest.packageManager)?.[1];
    const manager = declared ?? Object.entries(MANAGERS).find(isThere)?.[1] ?? "npm";
    // `bun test` is bun's own runner, not the script.
    return name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`;
  }
  const makefile = readText(join(root, "Makefile")) ?? "";
  if (new RegExp(`^${name}\\s*:(?!=)`, "m").test(makefile)) return `make ${name}`;
  const command = KINDS.find(isThere)?.[1][name];
  return command ?? (name === "test" ? pythonTestCommand(root, installed) : undefined);
}
