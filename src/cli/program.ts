import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { backlogCommand } from "./commands/backlog.ts";
import { chatCommand } from "./commands/chat.ts";
import { copyCommand } from "./commands/copy.ts";
import { demoCommand } from "./commands/demo.ts";
import { diffCommand } from "./commands/diff.ts";
import { dispatchCommand } from "./commands/dispatch.ts";
import { doctorCommand } from "./commands/doctor.ts";
import { hookCommand } from "./commands/hook.ts";
import { initCommand } from "./commands/init.ts";
import { listCommand } from "./commands/list.ts";
import { logsCommand } from "./commands/logs.ts";
import { mcpCommand } from "./commands/mcp.ts";
import { pruneCommand } from "./commands/prune.ts";
import { reportCommand } from "./commands/report.ts";
import { resumeCommand } from "./commands/resume.ts";
import { runCommand } from "./commands/run.ts";
import { runsCommand } from "./commands/runs.ts";
import { statsCommand } from "./commands/stats.ts";
import { undoCommand } from "./commands/undo.ts";
import { validateCommand } from "./commands/validate.ts";
import { webCommand } from "./commands/web.ts";
import { workerCommand } from "./commands/worker.ts";

/** `harness-agent`, with all its commands. */
export function agentProgram(): Command {
  const program = new Command("harness-agent")
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .helpCommand(true)
    .exitOverride();

  demoCommand(program);
  runCommand(program);
  dispatchCommand(program);
  backlogCommand(program);
  resumeCommand(program);
  validateCommand(program);
  listCommand(program);
  copyCommand(program);
  runsCommand(program);
  logsCommand(program);
  reportCommand(program);
  statsCommand(program);
  webCommand(program);
  diffCommand(program);
  undoCommand(program);
  pruneCommand(program);
  initCommand(program);
  doctorCommand(program);
  hookCommand(program);
  mcpCommand(program);
  workerCommand(program);
  // Last, because the commands would inherit its settings.
  chatCommand(program);
  return program;
}
