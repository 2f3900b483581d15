// Confines a program with what the system has: bubblewrap on Linux, Seatbelt on macOS.
// It does not go through sandbox-runtime, which also needs socat and ripgrep, starts several times more slowly, and
// puts placeholder files in the folder that break `git add`.
import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

/** What a program may do. It may read everything. Where one path lies in another, the inner one decides. */
export interface SandboxPolicy {
  /** `/` is everything. */
  writable: string[];
  readOnly: string[];
  network: boolean;
}

interface Rule {
  path: string;
  writable: boolean;
}

/** Outermost first, since in both sandboxes a later rule wins. A path that does not exist gets no rule. */
function rulesOf({ writable, readOnly }: SandboxPolicy): Rule[] {
  const rules = (paths: string[], isWritable: boolean): Rule[] =>
    paths.filter(existsSync).map((path) => ({ path: realpathSync(path), writable: isWritable }));
  const byPath = new Map(
    [...rules(["/", ...readOnly], false), ...rules(writable, true)].map((rule) => [rule.path, rule]),
  );
  const sorted = [...byPath.values()].toSorted((a, b) => a.path.length - b.path.length);
  // Each rule is a mount, which takes time, so one that changes nothing is left out.
  const around = ({ path }: Rule): Rule | undefined =>
    sorted.findLast((outer) => path !== outer.path && path.startsWith(join(outer.path, "/")));
  return sorted.filter((rule) => around(rule)?.writable !== rule.writable);
}

/**
 * The program keeps its process ids, so that it is found and stopped like any other. A user namespace is what
 * keeps it out of other processes' `/proc/PID/root` and `environ`.
 */
function bubblewrap(policy: SandboxPolicy): string[] {
  return [
    ["bwrap", "--unshare-user", "--cap-drop", "ALL"],
    policy.network ? [] : ["--unshare-net"],
    rulesOf(policy).flatMap(({ path, writable }) => [writable ? "--bind" : "--ro-bind", path, path]),
    ["--dev-bind", "/dev", "/dev"],
    // A sandbox of the program's own has to write its user map there.
    ["--bind", "/proc", "/proc"],
    "--",
  ].flat();
}

/** Paths go in as parameters, so that none is read as a part of the profile. */
function seatbelt(policy: SandboxPolicy): string[] {
  const rules = [...rulesOf(policy), { path: "/dev", writable: true }];
  const loopbackOnly = [
    '(deny network-outbound (remote ip "*:*"))',
    '(allow network-outbound (remote ip "localhost:*"))',
  ];
  const profile = [
    "(version 1)",
    "(allow default)",
    ...rules.map(
      ({ writable }, at) => `(${writable ? "allow" : "deny"} file-write* (subpath (param "P${at}")))`,
    ),
    ...(policy.network ? [] : loopbackOnly),
  ];
  return [
    "/usr/bin/sandbox-exec",
    ...rules.flatMap(({ path }, at) => ["-D", `P${at}=${path}`]),
    "-p",
    profile.join("\n"),
  ];
}

/** The command that runs `command` under the policy. */
export function confined(command: readonly string[], policy: SandboxPolicy): string[] {
  const sandbox = process.platform === "darwin" ? seatbelt(policy) : bubblewrap(policy);
  // By itself a sandbox exits with 1 for a missing program, which would pass for a test that ran and failed.
  return [...sandbox, "/bin/sh", "-c", 'exec "$@"', "sh", ...command];
}

let trial: Promise<string | undefined> | undefined;

/** Nothing if the sandbox works here. It is tried, because one that is installed may still be forbidden to start. */
export function whyNoSandbox(): Promise<string | undefined> {
  const [program = "", ...args] = confined(["true"], { writable: [], readOnly: [], network: true });
  return (trial ??= promisify(execFile)(program, args, { timeout: 30_000 }).then(
    () => undefined,
    (error: NodeJS.ErrnoException & { stderr?: string }) =>
      error.code === "ENOENT"
        ? `${program} is not installed.`
        : error.stderr?.trim() || `${program} does not start.`,
  ));
}

const REFUSAL =
  process.platform === "darwin"
    ? /^.*(Operation not permitted|EPERM).*$/im
    : /^.*(Read-only file system|EROFS).*$/im;

/** The first line in which a confined program says that a write was refused. */
export const refusedWrite = (output: string): string | undefined => REFUSAL.exec(output)?.[0].trim();
