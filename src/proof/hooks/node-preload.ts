// Loaded first into every Node process of a run. It leaves a program that is no test runner as it is.
import { isMainThread } from "node:worker_threads";
import { hookNodeTest } from "./node/node-test/hook.ts";

const folder = process.env.HK_PROOF;
if (folder && isMainThread) hookNodeTest(folder);
