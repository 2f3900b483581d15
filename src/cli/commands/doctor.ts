import type { Command } from "commander";
import type { Finding } from "../../runtime/setup/doctor.ts";
import { flagsOf, jsonOption, type PlaceFlags, workspaceOption } from "../options.ts";

async function checkHook(root: string): Promise<Finding[]> {
  const { hookState } = await import("../verify/install-hook.ts");
  const [name, hook] = ["hook", await hookState(root)];
  if (hook.state === "unavailable") return [];
  if (hook.state === "installed") {
    return [{ name, status: "ok", message: `${hook.path} runs harness-verify` }];
  }
  if (hook.state === "broken") return [{ name, status: "warning", message: hook.problem, fix: hook.fix }];
  return [
    { name, status: "warning", message: "Commits are not checked.", fix: "Run `harness-agent init --hook`." },
  ];
}

export function doctorCommand(program: Command): void {
  const command = program
    .command("doctor")
    .description("check git, the sandbox, the executors, the configuration and the hooks")
    .addOption(workspaceOption())
    .addOption(jsonOption());

  command.action(async () => {
    const flags = flagsOf<PlaceFlags>(command);
    const { workspaceRoot } = await import("../../paths/project.ts");
    const { diagnose } = await import("../../runtime/setup/doctor.ts");
    const root = workspaceRoot(flags.workspace);
    const checks = (await Promise.all([diagnose(root), checkHook(root)])).flat();
    const ok = checks.every(({ status }) => status !== "error");

    if (flags.json) (await import("../perform.ts")).printJson({ ok, checks });
    else process.stdout.write((await import("../../tui/findings.ts")).findingsText(checks, process.stdout));
    process.exitCode = ok ? 0 : 1;
  });
}
