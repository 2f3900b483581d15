import { existsSync } from "node:fs";
import type { Readable } from "node:stream";
import { execa } from "execa";
import { childEnvironment, newMark } from "./environment.ts";
import type { LaunchOptions } from "./launch-options.ts";
import { BoundedText, lineSplitter } from "./output.ts";
import { confined } from "./sandbox.ts";
import { processTable } from "./table.ts";
import { startTimer } from "./timer.ts";
import { killOnExit, stopTree } from "./tree.ts";

export interface Launch extends LaunchOptions {
  /** A string is run by `sh`; a list is run as it is, with no shell. */
  command: string | readonly string[];

  /** Standard input is closed at its end. */
  stdin?: string | Readable | undefined;

  /** Output as it comes. If a listener throws, the tree is stopped and `runProcess` rejects with that error. */
  onOutput?: ((text: string, stream: "stdout" | "stderr") => void) | undefined;
  /** Each line of standard output, without its LF. */
  onLine?: ((line: string) => void) | undefined;
}

export interface Exit {
  /** Null when a signal ended it or we stopped it. As in a shell, 127 is not found and 126 cannot be run. */
  code: number | null;
  signal: NodeJS.Signals | null;
  timedOut: boolean;
  aborted: boolean;
  stdout: string;
  stderr: string;
  /** Both outputs, in the order that they arrived. */
  output: string;
  /** Whether the middle of `output` was left out. */
  truncated: boolean;
}

/** How long to wait for pipes that are held by something we could not find. */
const DRAIN_MS = 500;

const SILENT_EXIT: Exit = {
  code: null,
  signal: null,
  timedOut: false,
  aborted: false,
  stdout: "",
  stderr: "",
  output: "",
  truncated: false,
};

/** Runs a program to its end. When this settles, the program and everything that it started are gone. */
export async function runProcess(launch: Launch): Promise<Exit> {
  if (launch.signal?.aborted) return { ...SILENT_EXIT, aborted: true };
  const words = typeof launch.command === "string" ? ["/bin/sh", "-c", launch.command] : launch.command;
  const [program = "", ...args] = launch.sandbox ? confined(words, launch.sandbox) : words;
  const mark = newMark(launch.owner);
  const strangers = processTable.present();

  let child;
  try {
    child = execa(program, args, {
      cwd: launch.cwd,
      env: childEnvironment({ PWD: launch.cwd, ...launch.env }, mark),
      extendEnv: false,
      stdin: launch.stdin === undefined ? "ignore" : "pipe",
      detached: true,
      buffer: false,
      reject: false,
    });
  } catch (error) {
    return notStarted(program, launch.cwd, error);
  }
  if (child.pid === undefined) return notStarted(program, launch.cwd, (await child).cause);

  const tree = { mark, group: child.pid, strangers };
  const release = killOnExit(tree);
  const ending = { ...SILENT_EXIT };
  const thrown: unknown[] = [];
  let finish: () => void;
  const finished = new Promise<void>((resolve) => (finish = resolve));
  const guard = (listener: () => void): void => {
    try {
      if (thrown.length === 0) listener();
    } catch (error) {
      thrown.push(error);
      finish();
    }
  };

  const kept = { stdout: new BoundedText(), stderr: new BoundedText(), output: new BoundedText() };
  const lines = launch.onLine && lineSplitter(launch.onLine);
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      kept[stream].append(text);
      kept.output.append(text);
      guard(() => {
        launch.onOutput?.(text, stream);
        if (stream === "stdout") lines?.write(text);
      });
    });
  }
  // A program need not read its input, so a broken pipe is no fault.
  const input = child.stdin?.on("error", () => {});
  if (input && typeof launch.stdin === "object") launch.stdin.pipe(input);
  else input?.end(launch.stdin);

  const stopAs = (cause: "timedOut" | "aborted") => (): void => {
    ending[cause] = true;
    finish();
  };
  const abort = stopAs("aborted");
  launch.signal?.addEventListener("abort", abort);
  const cancelTimeout = startTimer(launch.timeoutMs ?? Infinity, stopAs("timedOut"));
  child.once("exit", () => finish());
  await finished;
  cancelTimeout();
  launch.signal?.removeEventListener("abort", abort);

  await stopTree(tree);
  const drained = new Promise<boolean>((resolve) => {
    const cancel = startTimer(DRAIN_MS, () => setImmediate(resolve, false));
    void child.finally(cancel).then(() => resolve(true));
  });
  // The first look can miss a process in the middle of a fork or an exec. Its open pipe gives it away.
  if (!(await drained)) await stopTree(tree);
  for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe?.destroy();
  release();

  guard(() => lines?.end());
  if (thrown.length > 0) throw thrown[0];
  return {
    ...ending,
    // A program that catches SIGTERM may exit 0, which must not read as success.
    code: ending.timedOut || ending.aborted ? null : child.exitCode,
    signal: child.signalCode,
    stdout: kept.stdout.toString(),
    stderr: kept.stderr.toString(),
    output: kept.output.toString(),
    truncated: kept.output.truncated,
  };
}

function notStarted(program: string, cwd: string, error: unknown): Exit {
  const { code, message } = error as NodeJS.ErrnoException;
  const causes: Record<string, string> = {
    ENOENT: "command not found",
    EACCES: "permission denied",
    E2BIG: "an argument or a variable is too long; pass long text on standard input",
  };
  const lostFolder = !existsSync(cwd);
  const cause = lostFolder ? `the folder ${cwd} does not exist` : (causes[code ?? ""] ?? message);
  const text = `${program}: ${cause}\n`;
  return { ...SILENT_EXIT, code: code === "ENOENT" && !lostFolder ? 127 : 126, stderr: text, output: text };
}
