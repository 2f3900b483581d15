// Runs `go test` with -json, reports each test, and prints what the command would have printed.
import { readCommand } from "./go/command.ts";
import { GoConsole } from "./go/console.ts";
import { type GoEvent, PackageRun } from "./go/package-run.ts";
import { listPackages, packagesWith } from "./go/packages.ts";
import { appended, given, onlyFiles, parsed, passOn, real, run, startReport } from "./native/program.ts";

async function main(): Promise<void> {
  const command = readCommand(given);
  if (!command) return passOn(given);
  const report = startReport("go test");
  const packages = listPackages(command);
  const chosen = packagesWith(onlyFiles(), packages);
  const printer = new GoConsole(command);
  const runs = new Map<string, PackageRun>();
  /** By the package that was being built. Before Go 1.24 they come as text, and are kept under "". */
  const buildErrors = new Map<string, string>();
  const addError = (name: string, text: string): void =>
    void buildErrors.set(name, appended(buildErrors.get(name) ?? "", text));

  function take(event: GoEvent): void {
    const { Package: name, Action: action, Test: test } = event;
    if (action === "build-output") addError(event.ImportPath ?? "", event.Output ?? "");
    if (name === undefined) return;
    const current = runs.get(name) ?? new PackageRun(packages.get(name) ?? { folder: "", files: [] }, report);
    runs.set(name, current);
    if (test !== undefined || !["pass", "fail", "skip"].includes(action)) return current.take(event);
    current.end(action === "fail", buildErrors.get(event.FailedBuild ?? ""));
    runs.delete(name);
  }

  await run([real, ...command.reporting(chosen)], {
    out(line) {
      const event = line.startsWith("{") ? parsed<GoEvent>(line) : undefined;
      printer.print(line, event);
      const unbuilt = /^FAIL\s+(\S+) \[(build|setup) failed\]$/.exec(line)?.[1];
      if (event) take(event);
      else if (unbuilt) take({ Action: "fail", Package: unbuilt });
    },
    err(line) {
      process.stderr.write(`${line}\n`);
      addError("", `${line}\n`);
    },
  });
  for (const unfinished of runs.values()) unfinished.end(true, undefined);
  report({ end: true });
}

void main();
