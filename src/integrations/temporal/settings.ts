import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { TLSConfig } from "@temporalio/client";
import type { Overrides } from "../../journal/events/run-events.ts";
import { GitError } from "../../process/git.ts";
import type { Config } from "../../runtime/config/config.ts";
import { UsageError } from "../../text/usage-error.ts";
import { reachRemote } from "../../workspace/remote/git-remote.ts";

export interface Settings {
  connection: { address: string; tls?: TLSConfig | boolean; apiKey?: string };
  namespace: string;
  taskQueue: string;
  /** As the user gave it, to be shown. */
  gitRemote: string;
}

/** Nothing when no server is named, and jobs run in this process. */
export function settingsOf(
  root: string,
  config: Config,
  flags: Pick<Overrides, "temporal" | "gitRemote">,
): Settings | undefined {
  const { address: configured, namespace = "default", taskQueue = "harness-kit", tls } = config.temporal;
  const address = flags.temporal ?? configured;
  const gitRemote = flags.gitRemote ?? config.gitRemote;
  if (address === false) return undefined;
  if (address === undefined) {
    if (flags.gitRemote !== undefined) throw new UsageError("--git-remote goes with --temporal ADDRESS.");
    return undefined;
  }
  if (!/^([\w.-]+|\[[\da-f:]+\])(:\d+)?$/i.test(address)) {
    throw new UsageError(
      `A Temporal address is HOST:PORT, such as localhost:7233, not ${JSON.stringify(address)}.`,
    );
  }
  if (!gitRemote) {
    throw new UsageError(
      "Files reach the workers through git. Add --git-remote URL, or gitRemote to the configuration.",
    );
  }
  if (/^[a-z][\w+.-]*:\/\/[^/:@]*:[^/@]+@/i.test(gitRemote)) {
    throw new UsageError(
      "The git remote's URL holds a password, which would be shown and journaled. Give the name of a remote, or use a credential helper.",
    );
  }

  const connection = { address, tls: tlsOf(root, tls), apiKey: process.env.TEMPORAL_API_KEY || undefined };
  return { connection, namespace, taskQueue, gitRemote };
}

function tlsOf(root: string, tls: Config["temporal"]["tls"]): TLSConfig | boolean | undefined {
  if (typeof tls !== "object") return tls;
  const read = (key: string, path: string): Buffer => {
    try {
      return readFileSync(resolve(root, path));
    } catch (error) {
      throw new UsageError(`Cannot read temporal.tls.${key}: ${(error as Error).message}`);
    }
  };
  const { ca, cert, key, serverName } = tls;
  if (!cert !== !key) throw new UsageError("temporal.tls needs both cert and key, or neither.");
  return {
    serverNameOverride: serverName,
    serverRootCACertificate: ca ? read("ca", ca) : undefined,
    clientCertPair: cert && key ? { crt: read("cert", cert), key: read("key", key) } : undefined,
  };
}

/** The git remote's URL, once it has answered. */
export async function gitUrlOf(root: string, { gitRemote }: Settings): Promise<string> {
  try {
    return await reachRemote(root, gitRemote);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new UsageError(`Cannot reach the git remote ${gitRemote}: ${error.said}`);
  }
}

/** Temporal's errors wrap the one that says what happened. */
export function causeOf(error: unknown): string {
  const { cause, message } = error as Error;
  return cause instanceof Error ? causeOf(cause) : message;
}

export const unusable = ({ connection, namespace }: Settings, error: unknown): UsageError =>
  new UsageError(`Cannot use Temporal at ${connection.address} (namespace ${namespace}): ${causeOf(error)}`);
