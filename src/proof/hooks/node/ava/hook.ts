// ava, through the events that its reporters get. It has no way to add a reporter.
import { cpus } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type AvaEvent, eventReporter } from "./events.ts";
import { type PackagedRunner, removeFlags } from "../packaged-runner.ts";
import { fileFilter, hideHooks, startResults } from "../results.ts";

interface Plan {
  files: string[];
  status: { on(event: "stateChange", listener: (event: AvaEvent) => void): void };
}

interface Api {
  options: { failFast?: boolean; updateSnapshots?: boolean; concurrency?: number };
  on(event: "run", listener: (plan: Plan) => void): void;
  run(this: Api, ...args: unknown[]): Promise<unknown>;
}

export const ava: PackagedRunner = {
  scripts: /^ava\/entrypoints\/cli\.m?js$/,
  hook(folder, packageFolder) {
    hideHooks();
    removeFlags("--watch", "-w");
    // Only in CI does ava refuse to record a missing snapshot. It looks as it loads, so the tests need not see this.
    const { CI } = process.env;
    process.env.CI = "true";
    const restore = (): void => {
      if (CI === undefined) delete process.env.CI;
      else process.env.CI = CI;
    };
    // ava's own script imports this module, and then reads its configuration from the disk before it calls `run`.
    process.nextTick(() => {
      void import(pathToFileURL(join(packageFolder, "lib/api.js")).href)
        .finally(restore)
        .then((api: { default: { prototype: Api } }) => takeOver(api.default.prototype, folder, Boolean(CI)))
        .catch(() => undefined);
    });
  },
};

function takeOver(prototype: Api, folder: string, isInCi: boolean): void {
  const run = Reflect.get(prototype, "run");
  prototype.run = async function (...args) {
    const results = startResults(folder, "ava");
    const reporter = eventReporter(results);
    Object.assign(this.options, { failFast: false, updateSnapshots: false });
    // In CI, ava would run only two files at a time.
    if (!isInCi) this.options.concurrency ||= cpus().length;
    this.on("run", ({ files, status }) => {
      const needed = files.filter(fileFilter(folder));
      // With no file, ava fails.
      files.splice(0, Infinity, ...(needed.length > 0 ? needed : files.slice(0, 1)));
      status.on("stateChange", reporter.take);
    });
    const status = await run.apply(this, args);
    reporter.finish();
    results.end();
    return status;
  };
}
