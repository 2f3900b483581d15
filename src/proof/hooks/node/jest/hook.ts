// jest, through a reporter that is added to its configuration once jest has read that.
import { join } from "node:path";
import { type FileResult, reportFile } from "./results.ts";
import { offerReporter, onRequire, type PackagedRunner } from "../packaged-runner.ts";
import { hideHooks, neededFiles, startResults } from "../results.ts";

interface ProjectConfig {
  displayName?: { name: string };
  testPathIgnorePatterns: string[];
}

interface Configs {
  globalConfig: { reporters?: unknown[]; shard?: unknown; listTests?: boolean };
  configs: ProjectConfig[];
}

interface TestFile {
  path: string;
  context: { config: ProjectConfig };
}

export const jest: PackagedRunner = {
  scripts: /^jest(-cli)?\/bin\/jest\.js$/,
  hook(folder) {
    if (process.argv.some((argument) => /^--(showConfig|clearCache|listTests)$/.test(argument))) return;
    hideHooks();
    const stop = onRequire((request, exported) => {
      if (request !== "jest-config") return exported;
      const original = exported as { readConfigs(...args: unknown[]): Configs | Promise<Configs> };
      const take = (read: Configs): Configs => {
        stop();
        listen(folder, read.configs.length > 1);
        return changed(read, read.globalConfig.shard ? undefined : neededFiles(folder));
      };
      const readConfigs = (...args: unknown[]): Configs | Promise<Configs> => {
        const read = original.readConfigs(...args);
        return "then" in read ? read.then(take) : take(read);
      };
      return Object.create(original, { readConfigs: { value: readConfigs } });
    });
  },
};

function changed({ globalConfig, configs, ...rest }: Configs, only: string[] | undefined): Configs {
  const names = only?.map((file) => file.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const others = names ? [`^(?!(?:${names.join("|")})$)`] : [];
  const reporters = [
    ...(globalConfig.reporters ?? [["default", {}]]),
    [join(__dirname, "node/reporter.cjs"), {}],
  ];
  const settings = { reporters, bail: 0, watch: false, watchAll: false, updateSnapshot: "none" };
  return {
    ...rest,
    globalConfig: { ...globalConfig, ...settings, ...(only && { passWithNoTests: true }) },
    configs: configs.map((config) => ({
      ...config,
      testLocationInResults: true,
      testPathIgnorePatterns: [...config.testPathIgnorePatterns, ...others],
    })),
  };
}

function listen(folder: string, hasProjects: boolean): void {
  const results = startResults(folder, "jest");
  const running = new Set<string>();
  let isRunning = false;
  offerReporter(
    class {
      onRunStart(): void {
        isRunning = true;
      }
      onTestStart({ path }: TestFile): void {
        running.add(path);
      }
      onTestResult({ path, context }: TestFile, result: FileResult): void {
        running.delete(path);
        const project = context.config.displayName?.name;
        reportFile(results, result, hasProjects && project ? [project] : []);
      }
      onRunComplete(): void {
        isRunning = false;
      }
    },
  );
  process.on("exit", (code) => {
    const message = `The process ended before its tests had finished. It exited with code ${code}.`;
    for (const file of running) results.failure({ file, message });
    if (!isRunning) results.end();
  });
}
