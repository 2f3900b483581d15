// Whether a workspace is ready for work. Nothing here calls a model or changes a file.
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { builtInCli } from "../../executors/kinds.ts";
import { stateFolder } from "../../paths/project.ts";
import { runProcess } from "../../process/run.ts";
import { whyNoSandbox } from "../../process/sandbox.ts";
import { count, formatList } from "../../text/format.ts";
import { UsageError } from "../../text/usage-error.ts";
import { repositoryOf } from "../../verify/files/discovery.ts";
import { type Config, loadConfig } from "../config/config.ts";
import { namedWorkflows } from "../config/workflows.ts";
import { likelyForAuto } from "../plan/executors.ts";
import { readinessOf } from "../plan/readiness.ts";
import { hookStates } from "./check-hooks.ts";

/** A `warning` limits what can be done, and an `error` stops work. Both come with a fix. */
export type Finding = { name: string; message: string } & (
  | { status: "ok" }
  | { status: "warning" | "error"; fix: string }
);

const LEAST_GIT = "2.38";

async function versionOf(command: readonly string[], cwd: string): Promise<string | undefined> {
  const { code, stdout } = await runProcess({ command, cwd, timeoutMs: 30_000 });
  return code === 0 ? /\d+\.\d+(\.\d+)?/.exec(stdout)?.[0] : undefined;
}

async function checkGit(root: string): Promise<Finding> {
  const [name, fix] = ["git", `Install git ${LEAST_GIT} or later.`];
  const version = await versionOf(["git", "--version"], root);
  if (version === undefined) return { name, status: "error", message: "It cannot be started.", fix };
  if (version.localeCompare(LEAST_GIT, "en", { numeric: true }) < 0) {
    return { name, status: "error", message: `${version} is too old.`, fix };
  }
  if (repositoryOf(root) !== undefined) return { name, status: "ok", message: version };
  const message = `${version}, but this is no repository, which --isolate, commit phases and the hook need.`;
  return { name, status: "warning", message, fix: "Run `git init`." };
}

/** `du` is far quicker than a walk here, and counts a file that is shared by links once. */
async function sizeOf(folder: string): Promise<string> {
  const { stdout } = await runProcess({ command: ["du", "-sk", folder], cwd: "/", timeoutMs: 30_000 });
  return `${Math.ceil((Number.parseInt(stdout) || 0) / 1000)} MB`;
}

async function checkSandbox({ sandbox }: Config): Promise<Finding> {
  const name = "sandbox";
  const unconfined = "Jobs work in copies, but their workers and checks are not confined";
  if (!sandbox.enabled) {
    return {
      name,
      status: "warning",
      message: `${unconfined}: sandbox is false.`,
      fix: "Remove that from the configuration.",
    };
  }
  const problem = await whyNoSandbox();
  if (problem === undefined) return { name, status: "ok", message: "checks and workers are confined" };
  const fix =
    process.platform === "linux"
      ? "Install bubblewrap, as with `apt install bubblewrap`. In a container, and on Ubuntu 24.04 or later, also allow it user namespaces."
      : "Run harness-agent outside any other sandbox.";
  return { name, status: "warning", message: `${unconfined}: ${problem}`, fix };
}

async function checkState(): Promise<Finding> {
  const [name, folder] = ["state", stateFolder()];
  let nearest = folder;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  try {
    accessSync(nearest, constants.W_OK);
    if (statSync(nearest).isDirectory()) {
      const [all, copies] = await Promise.all([folder, join(folder, "copies")].map(sizeOf));
      return {
        name,
        status: "ok",
        message: `${folder}: ${all}, with ${copies} of copies that \`prune\` frees`,
      };
    }
  } catch {
    // It is reported below, as a file in the way is.
  }
  return {
    name,
    status: "error",
    message: `${folder} cannot be written.`,
    fix: "Set HARNESS_HOME to a folder of yours.",
  };
}

/** The range is the version that the tests drive, and its later patches. */
function outsideTestedRange(version: string, tested: string): string | undefined {
  const series = tested.replace(/\d+$/, "");
  const isOlder = version.localeCompare(tested, "en", { numeric: true }) < 0;
  if (version.startsWith(series) && !isOlder) return undefined;
  return `${isOlder ? "older" : "newer"} than the tested range, ${tested} to ${series}x`;
}

/** An executor says what is wrong in one sentence, and how to mend it in the next. */
async function checkExecutor(
  name: string,
  config: Config,
  cwd: string,
): Promise<Finding & { isReady?: true }> {
  const settings = config.executors[name] ?? {};
  // An unknown program has no flag that is sure to be harmless.
  const cli = builtInCli(name, settings);
  const command = cli && [...cli.program(settings), "--version"];
  const [readiness, version] = await Promise.all([
    readinessOf(name, config, { cwd }),
    command && versionOf(command, cwd),
  ]);
  const untested = cli && version && outsideTestedRange(version, cli.tested);
  if ("problem" in readiness) {
    const [problem = "", fix = "Mend that, or choose another executor."] =
      readiness.problem.split(/(?<=\.) (.*)/s);
    const status = name === config.executor ? "error" : "warning";
    const message = version ? `${version}: ${problem}` : problem;
    return { name, status, message: untested ? `${message} It is ${untested}.` : message, fix };
  }
  if (command && version === undefined) {
    return {
      name,
      status: "warning",
      message: "It starts, but gives no version.",
      fix: `Run \`${name} --version\` to see why.`,
    };
  }
  const message = `${version ?? readiness.model ?? "its program"} is ready`;
  if (!untested) return { name, status: "ok", message, isReady: true };
  const fix = `It may well work. If jobs go wrong, install version ${cli.tested}.`;
  return { name, status: "warning", message: `${message}, but ${untested}.`, fix, isReady: true };
}

async function checkExecutors(config: Config, root: string): Promise<Finding[]> {
  const auto = likelyForAuto(config, root);
  const names = new Set([...auto, ...Object.keys(config.executors), config.executor]);
  names.delete("auto");
  const checked = await Promise.all([...names].map((name) => checkExecutor(name, config, root)));
  const anyReady = checked.some(({ name, isReady }) => isReady && auto.includes(name));
  const findings = checked.map(({ isReady: _isReady, ...finding }) => finding);
  if (anyReady || config.executor !== "auto") return findings;
  const fix = `Mend any one of ${auto.join(", ")} above.`;
  return [...findings, { name: "executor", status: "error", message: "Nobody can take a job.", fix }];
}

async function checkWorkflows(root: string): Promise<Finding> {
  const all = await namedWorkflows(root);
  const broken = all.filter(({ loaded }) => "errors" in loaded).map(({ name }) => name);
  if (broken.length === 0) {
    return { name: "workflows", status: "ok", message: `${count(all.length, "workflow")}, all valid` };
  }
  const fix = "Run `harness-agent validate` to see where.";
  return { name: "workflows", status: "error", message: `There are errors in ${formatList(broken)}.`, fix };
}

async function checkHooks(root: string): Promise<Finding[]> {
  return (await hookStates(root)).map(({ cli, message, ...state }) => {
    const name = `${cli} hooks`;
    return state.isActive
      ? { name, status: "ok", message }
      : { name, status: "warning", message, fix: state.fix };
  });
}

function readConfig(root: string): { config?: Config; finding: Finding } {
  const name = "config";
  try {
    const config = loadConfig(root);
    return { config, finding: { name, status: "ok", message: `valid; executor ${config.executor}` } };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const fix = "Correct that, and run this again to check the workflows and executors.";
    return { finding: { name, status: "error", message: error.message, fix } };
  }
}

export async function diagnose(root: string): Promise<Finding[]> {
  const { config, finding } = readConfig(root);
  const [git, state, sandbox, executors, workflows, hooks] = await Promise.all([
    checkGit(root),
    checkState(),
    config ? checkSandbox(config) : [],
    config ? checkExecutors(config, root) : [],
    config ? checkWorkflows(root) : [],
    checkHooks(root),
  ]);
  return [git, state, sandbox, finding, workflows, executors, hooks].flat();
}
