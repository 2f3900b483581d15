import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { UsageError } from "../text/usage-error.ts";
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

// A reader that has gone, such as `head` or a closed terminal, is no reason to abandon a run.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE" && error.code !== "EIO") process.exitCode = 1;
  });
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    const { printable } = await import("../text/text.ts");
    const { name, message, stack = message } = error as Error;
    // These are faults of our own, and whoever reports one needs its place.
    const isBug =
      error instanceof TypeError || error instanceof RangeError || error instanceof ReferenceError;
    const { diskAdvice } = await import("../paths/unwritable.ts");
    const lines = [isBug ? stack : message, diskAdvice(error) ?? []].flat();
    process.stderr.write(`${printable(lines.join("\n"))}\n`);
    process.exitCode = error instanceof UsageError || name === "JournalError" ? 2 : 1;
  }
}
