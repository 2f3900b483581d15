// The stricter sandbox of `agent.sandbox`: @anthropic-ai/sandbox-runtime, an optional peer, which closes sockets too.
import { createRequire } from "node:module";
import { importFile } from "../paths/import-file.ts";
import type { LaunchOptions } from "./launch-options.ts";
import { type Exit, runProcess } from "./run.ts";
import { withTemporaryFolder } from "./temporary-folder.ts";
import type { SandboxPolicy } from "./sandbox.ts";

const PACKAGE = "@anthropic-ai/sandbox-runtime";

/** The part of the package that we call. Never initialised, it starts no proxy, so a closed network is fully closed. */
interface Manager {
  checkDependencies(): { errors: string[] };
  wrapWithSandbox(command: string, shell: string, config: object): Promise<string>;
  cleanupAfterCommand(): void;
}

export type Sandbox = (command: string, policy: SandboxPolicy, launch: LaunchOptions) => Promise<Exit>;

/** Gives the reason instead, if there can be no sandbox. */
export async function openSandbox(): Promise<Sandbox | { error: string }> {
  let entry;
  try {
    entry = createRequire(import.meta.url).resolve(PACKAGE);
  } catch {
    return { error: `agent.sandbox needs ${PACKAGE}. Install it beside harness-kit.` };
  }
  const { SandboxManager: manager } = (await importFile(entry)) as {
    SandboxManager: Manager;
  };
  const { errors } = manager.checkDependencies();
  if (errors.length > 0) return { error: `The sandbox cannot start: ${errors.join("; ")}.` };

  return (command, { writable, readOnly, network }, launch) => {
    return withTemporaryFolder(async (scratch) => {
      const config = {
        filesystem: { denyRead: [], allowWrite: [scratch, ...writable], denyWrite: readOnly },
        network: network ? undefined : { allowedDomains: [], deniedDomains: [] },
      };
      // The command travels in a variable, so that no layer of quoting can change it.
      const wrapped = await manager.wrapWithSandbox(
        'TMPDIR="$HK_SCRATCH" bash -c "$HK_COMMAND"',
        "bash",
        config,
      );
      const env = { ...launch.env, HK_SCRATCH: scratch, HK_COMMAND: command };
      return await runProcess({ ...launch, command: wrapped, env }).finally(() =>
        manager.cleanupAfterCommand(),
      );
    });
  };
}
