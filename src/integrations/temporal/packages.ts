// Temporal's packages are optional peers, which only a run with remote workers loads.
import { createRequire } from "node:module";
import { join } from "node:path";
import type * as Client from "@temporalio/client";
import type * as Worker from "@temporalio/worker";
import manifest from "../../../package.json" with { type: "json" };
import { UsageError } from "../../text/usage-error.ts";

type Name = "@temporalio/client" | "@temporalio/worker";

function load(name: Name, root: string): unknown {
  for (const from of [import.meta.url, join(root, "package.json")]) {
    const require = createRequire(from);
    let entry;
    try {
      entry = require.resolve(name);
    } catch {
      continue;
    }
    return require(entry);
  }
  const install = `npm install ${name}@${manifest.peerDependencies[name]}`;
  throw new UsageError(
    `Remote workers need ${name}. Run \`${install}\`, with -g if harness-kit is installed that way.`,
  );
}

export type ClientPackage = typeof Client;

export const loadClient = (root: string): ClientPackage => load("@temporalio/client", root) as ClientPackage;
export const loadWorker = (root: string): typeof Worker => load("@temporalio/worker", root) as typeof Worker;
