// Loaded first into every Node process of a run. It leaves a program that is no test runner as it is.
import { realpathSync } from "node:fs";
import { isMainThread } from "node:worker_threads";
import { ava } from "./node/ava/hook.ts";
import { jest } from "./node/jest/hook.ts";
import { mocha } from "./node/mocha/hook.ts";
import { hookNodeTest } from "./node/node-test/hook.ts";
import type { PackagedRunner } from "./node/packaged-runner.ts";
import { vitest } from "./node/vitest/hook.ts";

const RUNNERS: readonly PackagedRunner[] = [vitest, jest, mocha, ava];

function hook(folder: string): void {
  const program = realPath(process.argv[1] ?? "");
  const [, packageFolder = "", script = ""] = /^(.*\/node_modules\/[^/]+)\/(.*)$/.exec(program) ?? [];
  const name = packageFolder.slice(packageFolder.lastIndexOf("/") + 1);
  const runner = RUNNERS.find(({ scripts }) => scripts.test(`${name}/${script}`));
  if (runner) runner.hook(folder, packageFolder);
  else hookNodeTest(folder);
}

function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

if (process.env.HK_PROOF && isMainThread) hook(process.env.HK_PROOF);
