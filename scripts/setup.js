// Installs and builds whatever is missing or out of date.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { install, root, run } from "./packages.js";

function builtSinceLastEdit() {
  const built = statSync(join(root, "dist/harness-agent.js"), { throwIfNoEntry: false });
  const sources = readdirSync(join(root, "src"), { recursive: true }).map((path) => join("src", path));
  return (
    built !== undefined &&
    [...sources, "package.json", "scripts/build.js", "scripts/build-agent.js"].every(
      (path) => statSync(join(root, path)).mtimeMs < built.mtimeMs,
    )
  );
}

install(root, "--ignore-scripts");
if (process.argv.includes("--peers")) install(join(root, "test/peers"));
if (!builtSinceLastEdit()) run(root, process.execPath, "scripts/build.js");
