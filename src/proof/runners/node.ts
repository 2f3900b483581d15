// The runners that run on Node. One script is loaded into every Node process, and it finds out which runner that is.
import { hookPath } from "./hooks-folder.ts";
import type { Runner } from "./runner.ts";

export const node: Runner = {
  variables({ env }) {
    const preload = `--require "${hookPath("node-preload.cjs").replaceAll(/["\\]/g, "\\$&")}"`;
    return {
      NODE_OPTIONS: env.NODE_OPTIONS ? `${preload} ${env.NODE_OPTIONS}` : preload,
      // hooks/bin/node puts this back if the command replaces NODE_OPTIONS.
      HK_NODE_PRELOAD: preload,
      // If we were started by a test of `node --test`, its mark would keep the command from running any file.
      NODE_TEST_CONTEXT: undefined,
    };
  },
};
