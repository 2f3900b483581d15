// Runs the bundle of harness-agent with the code that V8 compiled at the build. Another Node compiles it anew.
const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const { createRequire } = require("node:module");

const { pathToFileURL } = require("node:url");
const { Script } = require("node:vm");

const bundle = require.resolve("../dist/harness-agent.js");
const compiled = `${bundle}.v8`;

module.exports = function loadAgent({ save = false } = {}) {
  const cachedData = existsSync(compiled) ? readFileSync(compiled) : undefined;
  // The bundle is ASCII, and this reads it without decoding.
  const script = new Script(readFileSync(bundle, "latin1"), { filename: bundle, cachedData });
  if (save) process.on("exit", () => writeFileSync(compiled, script.createCachedData()));
  script.runInThisContext()(
    createRequire(bundle),
    pathToFileURL(bundle).href,
    (path) => import(pathToFileURL(path).href),
  );
};
