#!/usr/bin/env node
const run = () => require("./load-agent.js")();

// claude and codex wait for the hook twice in every turn.
const isHook = process.argv.length === 3 && process.argv[2] === "hook" && !require("node:tty").isatty(0);
if (isHook) {
  void require("../dist/quick-hook.cjs")
    .tryQuickly()
    .then((isDone) => isDone || run());
} else run();
