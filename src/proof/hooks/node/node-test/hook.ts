// node:test. `node --test` starts a process for each file, and each of those writes its own results.
import { ChildProcess } from "node:child_process";
import { resolve } from "node:path";
import { errorMessage } from "../error-message.ts";
import { fileFilter, hideHooks, startResults } from "../results.ts";
import { type Progress, reportEvents } from "./events.ts";
import { plainScript } from "./plain-script.ts";
import { hasLoaded, onFirstTest } from "./stream.ts";

const RUNNER = "node --test";

interface Spawning {
  file: string;
  args: string[];
  envPairs?: string[];
}

export function hookNodeTest(folder: string): void {
  const file = process.argv[1];
  if (process.env.NODE_TEST_CONTEXT && file) {
    if (!fileFilter(folder)(file)) process.exit(0);
    readProcess(folder, file, onFirstTest);
  } else if (!process.execArgv.includes("--test")) {
    // The file is run directly.
    if (file) onFirstTest(() => readProcess(folder, file, (begin) => begin()));
  } else if (/-test-isolation[= ]none/.test([...process.execArgv, process.env.NODE_OPTIONS].join(" "))) {
    readProcess(folder, undefined, (begin) => begin());
  } else {
    startResults(folder, RUNNER).end();
    skipOtherFiles(fileFilter(folder));
  }
}

/** A file that is left out would exit at once, but only after Node had started for it. A shell is far quicker. */
function skipOtherFiles(isNeeded: (file: string) => boolean): void {
  const prototype = ChildProcess.prototype as unknown as { spawn: (options: Spawning) => unknown };
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    const isTestFile = options.envPairs?.some((pair) => pair.startsWith("NODE_TEST_CONTEXT="));
    const isLeftOut = isTestFile && !options.args.some((argument) => isNeeded(resolve(argument)));
    return spawn.call(this, isLeftOut ? { ...options, file: "/bin/sh", args: ["sh", "-c", ":"] } : options);
  };
}

/** `whenTestsBegin` never calls back if the file declares no test. */
function readProcess(
  folder: string,
  loadedFile: string | undefined,
  whenTestsBegin: (begin: () => void) => void,
): void {
  hideHooks();
  const file = loadedFile ?? "";
  const results = startResults(folder, RUNNER, file);
  const reportScript = plainScript(file, results);
  let progress: Progress | undefined;
  let uncaught: unknown;
  whenTestsBegin(() => (progress = reportEvents(results, loadedFile)));

  process.on("uncaughtExceptionMonitor", (error) => {
    uncaught = error;
    // The file threw while it declared its tests. Node then ends with no `exit` event.
    if (progress?.queued === 0) results.failure({ file, message: errorMessage(error) });
  });
  process.on("exit", (exitCode) => {
    const cause = uncaught === undefined ? `It exited with code ${exitCode}.` : errorMessage(uncaught);
    if (!progress) {
      if (!hasLoaded("test")) reportScript(exitCode, uncaught);
      else if (exitCode !== 0) results.failure({ file, message: cause });
    } else if (!progress.isComplete && (progress.finished < progress.queued || progress.queued === 0)) {
      results.failure({ file, message: `The process ended before its tests had finished. ${cause}` });
    } else if (exitCode !== 0 && !progress.hasFailure && loadedFile) {
      results.failure({ file, message: cause });
    }
    results.end();
  });
}
