import which from "which";
import { startProcess } from "./start.ts";

/** Each ends by itself once this process is gone, so that `kill -9` leaves the machine free to sleep. */
const COMMANDS = [
  ["caffeinate", "-i", "-w", String(process.pid)],
  [
    "systemd-inhibit",
    "--what=sleep",
    "--who=harness-agent",
    "--why=A backlog is running",
    "sh",
    "-c",
    `while kill -0 ${process.pid}; do sleep 5; done`,
  ],
];

/** Does some work with the machine kept from sleeping, where the system has a command for that and allows it. */
export async function keptAwake<Result>(work: () => Promise<Result>): Promise<Result> {
  const command = COMMANDS.find(([program = ""]) => which.sync(program, { nothrow: true }));
  const keeper = command && startProcess({ command, cwd: "/" });
  try {
    return await work();
  } finally {
    await keeper?.stop();
  }
}
