// What claude's plugin starts. A clone that has not been built has no hook to run, and every turn goes on without it.
const { existsSync } = require("node:fs");
const path = require("node:path");

const root = path.dirname(__dirname);
if (existsSync(path.join(root, "dist/harness-agent.js"))) require("./harness-agent.js");
else if (process.argv[2] !== "hook") {
  console.error(`harness-kit is not built. Run \`npm install\` in ${root}.`);
  process.exitCode = 1;
}
