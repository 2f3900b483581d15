// What a job's programs may write and see. A check runs code that a worker wrote, so it is confined too.
import { existsSync, mkdirSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { userConfigFolder } from "../../paths/config-home.ts";
import type { LaunchOptions } from "../../process/launch-options.ts";
import { refusedWrite, type SandboxPolicy, whyNoSandbox } from "../../process/sandbox.ts";
import { oneLine } from "../../text/text.ts";
import { packageCaches } from "./caches.ts";
import { Copy } from "./copy.ts";
import { projectFolder } from "./ignored-entries.ts";
import { pathInside } from "../store/disk.ts";
import { Workspace } from "../workspace.ts";

/** The configuration's `sandbox`, and what follows from the rest of it. */
export interface SandboxSettings {
  enabled: boolean;
  /** More paths that may be written. */
  write: readonly string[];
  network: boolean;
  /** The variables that hold keys to models. No check gets them, confined or not. */
  withheld: readonly string[];
  /** The harness's state, and the run's own folder in it. */
  folders: { state: string; run: string };
}

/** How to start programs in a copy. A sandbox is absent where the system has none. */
export interface TurnCopy {
  /** The top of the user's own repository, and its place in the copy. */
  original: string;
  top: string;
  /** `original`, or the main worktree where that is a linked one. claude and codex know a project by this path. */
  mainCheckout: string;
  /** For the worker's own program. */
  worker: Pick<LaunchOptions, "env" | "sandbox">;
  /** For a command that the harness runs for the worker. It is confined as a check is. */
  commands: Pick<LaunchOptions, "env" | "sandbox">;
}

export interface Confinement {
  confined: boolean;
  /** For checks, and for a job's server. */
  checks: Pick<LaunchOptions, "cwd" | "env" | "sandbox"> & { inCopy: boolean };
  turn: TurnCopy | undefined;
}

/** What the harness keeps in a run's folder. The rest is the workflow's, as `folders.run`. */
const RUNS_OWN = ["journal.jsonl", "blobs", "ignored", "first-watch.json", "lock", "lock.holder"];

interface Needs {
  /** The harness must reach a job's server, and so must its checks. */
  hasServer: boolean;
  usesRunFolder: boolean;
}

export async function confinementOf(
  { workspace, copy, sandbox }: { workspace: Workspace; copy?: Copy | undefined; sandbox: SandboxSettings },
  job: { serve?: object | undefined; mcp?: readonly string[] },
): Promise<Confinement> {
  // The browser keeps its screenshots there.
  const usesRunFolder = job.mcp?.includes("browser") || JSON.stringify(job).includes(sandbox.folders.run);
  const needs = { hasServer: job.serve !== undefined, usesRunFolder };
  const confined = sandbox.enabled && (await whyNoSandbox()) === undefined;
  const innerState = confined ? copy?.innerState : undefined;
  const env = { ...copy?.env, ...(innerState && { HARNESS_HOME: innerState }) };
  const policies = confined
    ? policiesFor(workspace, copy?.owner.home, sandbox, needs, innerState)
    : undefined;
  const commands = {
    env: { ...env, ...Object.fromEntries(sandbox.withheld.map((name) => [name, undefined])) },
    sandbox: policies?.checks,
  };
  return {
    confined,
    checks: { cwd: workspace.root, inCopy: copy !== undefined, ...commands },
    turn: copy && {
      original: copy.owner.home.place.top,
      top: workspace.place.top,
      mainCheckout: mainCheckoutOf(copy.owner.home),
      worker: { env, sandbox: policies?.worker },
      commands,
    },
  };
}

/** `home` is the user's workspace, where `workspace` is a copy of it. */
function policiesFor(
  workspace: Workspace,
  home: Workspace | undefined,
  { write, network, folders }: SandboxSettings,
  { hasServer, usesRunFolder }: Needs,
  innerState: string | undefined,
): { checks: SandboxPolicy; worker: SandboxPolicy } {
  const extra = [...write, ...(innerState ? [innerState] : [])];
  const { caches, programs, toMake } = packageCaches();
  for (const folder of [...toMake, ...extra]) makeIfMissing(folder);

  const own = [
    ...(home ? [workspace.place.top] : foldersOf(workspace)),
    ...extra,
    ...(usesRunFolder ? [folders.run] : []),
  ];
  const users = home ? foldersOf(home) : [];
  // A linked worktree often shares files with the main one.
  users.push(...users.filter((folder) => basename(folder) === ".git").map(dirname));
  const harness = [
    folders.state,
    userConfigFolder(),
    workspace.place.copiesFolder,
    ...(usesRunFolder ? RUNS_OWN.map((name) => join(folders.run, name)) : []),
  ];
  // A cache that was put inside the project is a part of it.
  const isOutsideProject = (path: string): boolean =>
    users.every((folder) => folder === homedir() || pathInside(folder, path) === undefined);
  const isOpened = (path: string): boolean => write.some((folder) => pathInside(folder, path) !== undefined);
  return {
    checks: {
      writable: [...own, tmpdir(), "/tmp", "/var/tmp", ...caches.filter(isOutsideProject)],
      readOnly: [homedir(), ...users, ...harness, ...programs.filter((path) => !isOpened(path))],
      network: network || hasServer,
    },
    // A worker keeps its login and its conversations in the home folder.
    worker: {
      writable: ["/", ...own],
      readOnly: [...users.filter((folder) => folder !== homedir()), ...harness],
      network: true,
    },
  };
}

function mainCheckoutOf({ place: { top, repository } }: Workspace): string {
  return repository && basename(repository.commonDir) === ".git" ? dirname(repository.commonDir) : top;
}

const foldersOf = ({ place }: Workspace): string[] => [
  projectFolder(place),
  ...(place.repository ? [place.repository.commonDir] : []),
];

function makeIfMissing(folder: string): void {
  try {
    if (!existsSync(folder)) mkdirSync(folder, { recursive: true });
  } catch {
    // Then no program could have made it either.
  }
}

/** What in a failed check's output shows that the harness stood in its way, with the setting that mends it. */
export function hindrance(
  output: string,
  { sandbox, env = {} }: Pick<LaunchOptions, "env" | "sandbox">,
): string | undefined {
  const refusal = sandbox && refusedWrite(output);
  if (refusal) {
    return `The sandbox refused a write (${oneLine(refusal, 300)}). To allow it, add the folder to \`sandbox.write\` in the configuration.`;
  }
  const key = Object.keys(env).find(
    (name) => env[name] === undefined && process.env[name] && output.includes(name),
  );
  return key && `Checks are not given ${key}. To pass it on, add it to \`sandbox.env\` in the configuration.`;
}
