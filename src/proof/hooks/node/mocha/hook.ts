// mocha, through the events that its runner sends to reporters. It takes only one reporter, and that is the command's.
import { resolve } from "node:path";
import { errorMessage } from "../error-message.ts";
import { type MochaRunner, reportEvents, type Suite } from "./events.ts";
import { onRequire, type PackagedRunner, removeFlags } from "../packaged-runner.ts";
import { fileFilter, hideHooks, type Results, startResults } from "../results.ts";

interface Mocha {
  files: string[];
  suite: Suite;
  options: { bail?: boolean };
  ui(this: Mocha, ...args: unknown[]): unknown;
  loadFiles(done?: () => void): void;
  loadFilesAsync?(options?: unknown): Promise<void>;
  run(done?: (failures: number) => void): unknown;
}

type MochaClass = { prototype: Mocha; Runner?: { prototype: MochaRunner } };

export const mocha: PackagedRunner = {
  scripts: /^mocha\/(bin\/_?mocha(\.js)?|lib\/cli(\/cli|\/index)?(\.js)?)$/,
  hook(folder) {
    removeFlags("--watch", "-w");
    const stop = onRequire((_request, exported) => {
      if (typeof exported !== "function" || exported.name !== "Mocha") return exported;
      const { prototype, Runner } = exported as MochaClass;
      if (!Runner) return exported;
      stop();
      // The constructor calls `ui`. Until then, this process may only be the one that starts mocha with Node's flags.
      const ui = Reflect.get(prototype, "ui");
      prototype.ui = function (...args) {
        prototype.ui = ui;
        hideHooks();
        takeOver(this, Runner.prototype, folder);
        return ui.apply(this, args);
      };
      return exported;
    });
  },
};

function takeOver(instance: Mocha, runner: MochaRunner, folder: string): void {
  const results = startResults(folder, "mocha");
  const declare = reportEvents(results, runner);
  const isNeeded = fileFilter(folder);
  const loadFailures = loadFilesApart(instance, results, () => {
    const { suite } = instance;
    // Every file is loaded even so, since any of them may set up the others.
    if (!suite.hasOnly?.()) {
      suite.suites = suite.suites.filter(({ file }) => !file || isNeeded(file));
      suite.tests = suite.tests.filter(({ file }) => !file || isNeeded(file));
    }
    declare(suite);
  });

  Object.assign(instance, { bail: () => instance });
  const run = instance.run.bind(instance);
  instance.run = (done) => {
    instance.options.bail = false;
    return run((failures) => done?.(failures + loadFailures.length));
  };
}

/** mocha gives up at the first file that does not load. This goes on with the others, and lists those that failed. */
function loadFilesApart(instance: Mocha, results: Results, onLoaded: () => void): string[] {
  const failed: string[] = [];
  function fail(file: string, error: unknown): void {
    console.error(error);
    failed.push(file);
    results.failure({ file: resolve(file), message: errorMessage(error) });
  }

  const load = instance.loadFiles.bind(instance);
  instance.loadFiles = (done) => {
    const { files } = instance;
    for (const file of files) {
      instance.files = [file];
      try {
        load();
      } catch (error) {
        fail(file, error);
      }
    }
    instance.files = files;
    onLoaded();
    done?.();
  };

  const loadAsync = instance.loadFilesAsync?.bind(instance);
  if (!loadAsync) return failed;
  instance.loadFilesAsync = async (options) => {
    const { files } = instance;
    for (const file of files) {
      instance.files = [file];
      await loadAsync(options).catch((error: unknown) => fail(file, error));
    }
    instance.files = files;
    onLoaded();
  };
  return failed;
}
