// vitest, through a reporter that is added to its arguments.
import { join } from "node:path";
import { offerReporter, type PackagedRunner } from "../packaged-runner.ts";
import { fileFilter, hideHooks, type Results, startResults } from "../results.ts";
import { configuredReporters, type ReporterHost } from "./reporters.ts";
import { type FileTask, forgiveObsoleteSnapshots, reportFiles } from "./tasks.ts";

interface Config {
  bail?: number;
  watch?: boolean;
  shard?: unknown;
  includeTaskLocation?: boolean;
  snapshotOptions: { updateSnapshot: string };
}

/** Before vitest 3, it is a pair of a project and a file. */
type Specification = { moduleId?: string; 1?: string };

interface Vitest extends ReporterHost {
  config: Config;
  projects: { config: Config }[];
  state: { getFiles(): FileTask[] };
  runFiles?(specifications: Specification[], ...rest: unknown[]): unknown;
}

export const vitest: PackagedRunner = {
  scripts: /^vitest\/(vitest\.mjs|dist\/cli\.m?js)$/,
  hook(folder, packageFolder) {
    const { argv } = process;
    if (["list", "bench", "init", "complete"].includes(argv[2] ?? "")) return;
    hideHooks();
    const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
    const namesReporter = argv.slice(0, end).some((argument) => /^--reporter(=|$)/.test(argument));
    argv.splice(end, 0, `--reporter=${join(__dirname, "node/reporter.mjs")}`);

    let run: { context: Vitest; results: Results } | undefined;
    let allowsObsolete = false;
    function finish(errors: unknown[] = []): void {
      if (!run) return;
      reportFiles(run.results, run.context.state.getFiles(), errors);
      run.results.end();
      run = undefined;
    }

    offerReporter(
      class {
        async onInit(context: Vitest): Promise<void> {
          run = { context, results: startResults(folder, "vitest") };
          // Older versions exit at once when they find no file.
          process.on("exit", () => context.state.getFiles().length === 0 && finish());
          allowsObsolete = context.config.snapshotOptions.updateSnapshot !== "none";
          prepare(context, fileFilter(folder));
          if (namesReporter) return;
          for (const reporter of await configuredReporters(context, packageFolder)) {
            context.reporters.push(reporter);
            await reporter.onInit?.(context);
          }
        }
        onTestModuleEnd({ task }: { task: FileTask }): void {
          if (allowsObsolete) forgiveObsoleteSnapshots(task);
        }
        onTestRunEnd = (_modules: unknown, errors?: unknown[]): void => finish(errors);
        /** Its name before vitest 3. */
        onFinished = this.onTestRunEnd;
      },
    );
  },
};

function prepare(context: Vitest, isNeeded: (file: string) => boolean): void {
  for (const { config } of [context, ...context.projects]) {
    Object.assign(config, { bail: 0, watch: false, includeTaskLocation: true });
    config.snapshotOptions.updateSnapshot = "none";
  }
  const runFiles = context.runFiles?.bind(context);
  // Shards are cut from the list later, so a shorter list would bring other files into this shard.
  if (!runFiles || context.config.shard) return;
  context.runFiles = (all, ...rest) => {
    const needed = all.filter((specification) => isNeeded(specification.moduleId ?? specification[1] ?? ""));
    return runFiles(needed.length > 0 ? needed : all.slice(0, 1), ...rest);
  };
}
