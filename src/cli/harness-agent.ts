import { CommanderError } from "commander";
import { UsageError } from "../text/usage-error.ts";
import { agentProgram } from "./program.ts";

// A reader that has gone, such as `head` or a closed terminal, is no reason to abandon a run.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE" && error.code !== "EIO") process.exitCode = 1;
  });
}

try {
  await agentProgram().parseAsync();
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
