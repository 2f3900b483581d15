// Runs `cargo test` with JSON from cargo and from libtest, reports each test, and prints the usual text.
import { readCommand, reporting } from "./cargo/command.ts";
import { CargoOutput } from "./cargo/output.ts";
import { buildApart, ownHarnesses, readWorkspace } from "./cargo/workspace.ts";
import { env, given, passOn, real, run, startReport } from "./native/program.ts";

async function main(): Promise<void> {
  const command = readCommand(given);
  if (!command.builds) return passOn(given);
  const report = command.runsTests ? startReport("cargo test") : undefined;
  const workspace = readWorkspace(command);
  await buildApart(workspace, command, async () => {
    if (!report) return passOn([...command.own, ...command.forwarded]);
    const harnesses = ownHarnesses(workspace);
    env.HK_OWN_HARNESSES = `|${harnesses.join("|")}|`;
    // libtest gives JSON if this is set at all. The compiler reads it as a list of crates, and no crate is named 0.
    env.RUSTC_BOOTSTRAP ??= "0";
    const output = new CargoOutput(command, workspace, harnesses, report);
    // Only its place among the lines of stderr tells which target an event belongs to.
    const merged = ["/bin/sh", "-c", 'exec "$0" "$@" 2>&1', real];
    await run([...merged, ...reporting(command, harnesses.length > 0)], { out: (line) => output.take(line) });
    output.endTarget();
    report({ end: true });
  });
}

void main();
