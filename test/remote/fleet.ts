import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { afterAll, beforeEach, expect, onTestFinished, vi } from "vitest";
import { commandOf } from "../support/processes.ts";
import { peerPath } from "../support/programs.ts";
import { block, createProject, fact } from "../support/project.ts";
import { scriptedWorker } from "../support/scripted.ts";
import { startTemporal } from "../support/temporal.js";

const FILES = { "src/a.js": "a\n", "src/b.js": "b\n", ".gitignore": ".env\nbuild/\n" };

export const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 100 });

/** A scripted turn that rewrites a one-line file and quotes it. */
export const rewrites = (path, line, rest = {}) => ({
  write: { [path]: `${line}\n` },
  answer: block([fact(path, 1, line)]),
  ...rest,
});

/** The events of the project's one run so far. */
export function journalOf({ env }) {
  const [run] = readdirSync(join(env.HARNESS_HOME, "runs"));
  const lines = readFileSync(join(env.HARNESS_HOME, "runs", run, "journal.jsonl"), "utf8").split("\n");
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}

/** A real Temporal server for the tests of this file. */
export function useTemporal(...args) {
  const server = { address: "", stop: async () => {} };
  // `temporal` is on PATH only once a test has begun.
  beforeEach(async () => {
    if (server.address === "") Object.assign(server, await startTemporal(args));
  });
  afterAll(() => server.stop());
  return server;
}

/** Temporal's own client, connected to the server until the test ends. */
export async function clientOf({ address }) {
  const { Client, Connection } = createRequire(import.meta.url)(peerPath("@temporalio/client"));
  const connection = await Connection.connect({ address, connectTimeout: 90_000 });
  onTestFinished(() => connection.close());
  return new Client({ connection });
}

let queues = 0;

/**
 * A project whose runs go to a task queue of their own, and a bare repository. Each worker has its own clone,
 * home, state and script, and shares no other folder with the project.
 */
export function createFleet(server, { files = FILES, temporal = {}, config = {} } = {}) {
  const project = createProject(files);
  const bare = join(project.scratch, "remote.git");
  project.git("init", "--quiet", "--bare", "--initial-branch=main", bare);
  project.git("push", "--quiet", bare, "main");
  project.env.NODE_PATH = peerPath();
  const taskQueue = `queue-${++queues}`;
  const settings = { config: { temporal: { taskQueue, ...temporal }, ...config } };
  const local = scriptedWorker(project, {}, settings);
  const flags = ["--temporal", server.address, "--git-remote", bare];

  /** Starts a command, and keeps what it has printed so far. */
  function launch(machine, args, env = {}) {
    const child = machine.agent(args, { env });
    const started = {
      child,
      printed: "",
      says: (text) => eventually(() => expect(started.printed).toContain(text)),
    };
    child.stderr.on("data", (chunk) => (started.printed += chunk));
    onTestFinished(async () => {
      if (child.exitCode !== null || child.signalCode !== null) return;
      child.kill("SIGKILL");
      await once(child, "exit");
    });
    return started;
  }

  async function addWorker(script, { args = flags, env = {}, config: own = {} } = {}) {
    const machine = createProject({}, { git: false });
    machine.git("clone", "--quiet", bare, ".");
    machine.env.NODE_PATH = peerPath();
    const scripted = scriptedWorker(machine, script, { config: { ...settings.config, ...own } });
    const go = join(machine.scratch, "go");
    const worker = Object.assign(launch(machine, ["worker", ...args], env), scripted, {
      machine,
      /** A turn that waits for this file goes on after `release`. */
      go,
      release: () => writeFileSync(go, ""),
    });
    // A killed worker leaves its scripted turns behind.
    onTestFinished(() => {
      for (const { pid } of scripted.calls()) if (commandOf(pid).includes(machine.scratch)) process.kill(pid);
    });
    await worker.says("is listening");
    return worker;
  }

  const inRemote = (...args) => execFileSync("git", args, { cwd: bare, env: project.env, encoding: "utf8" });
  return {
    project,
    local,
    bare,
    flags,
    taskQueue,
    addWorker,
    inRemote,
    start: (args, env = {}, machine = project) => launch(machine, args, env),
    refs: () =>
      inRemote("for-each-ref", "--format=%(refname)", "refs/harness-kit").split("\n").filter(Boolean),
  };
}
