// Executors by name.
import { BUILT_IN_CLIS, createExecutor } from "../../executors/kinds.ts";
import type { Executor, NoAnswer } from "../../job/executor.ts";
import type { Executors } from "../../job/job.ts";
import { suggest } from "../../text/nearest.ts";
import type { Phase, Workflow } from "../../workflow/model.ts";
import { likelyClis } from "../config/clis.ts";
import type { Config } from "../config/config.ts";

export const AUTO_ORDER = ["claude", "codex", "agent", "gemini", "opencode"];

/** Those of the names that `auto` may stand for: a plain program works only where it is named. */
const withoutPrograms = (names: readonly string[], executors: ReadonlyMap<string, object>): string[] =>
  names.filter((name) => !("isPlainProgram" in (executors.get(name) ?? {})));

/** What `auto` would try, without the agents that are not installed. */
export function likelyForAuto(config: Config, cwd: string): string[] {
  const likely = ["agent", ...likelyClis(config, cwd)];
  return AUTO_ORDER.filter((name) => likely.includes(name));
}

/** The `executors` of a workflow and of all that it uses. Its own win. */
export function declaredExecutors(workflow: Workflow): Workflow["executors"] {
  const inside = (phase: Phase): Workflow["executors"][] =>
    phase.kind === "use"
      ? [declaredExecutors(phase.workflow)]
      : phase.kind === "group"
        ? phase.phases.flatMap(inside)
        : [];
  return Object.assign({}, ...workflow.phases.flatMap(inside), workflow.executors) as Workflow["executors"];
}

/** Every executor but `auto`. Making one starts nothing. */
export function createExecutors<Agent>(
  config: Config,
  declared: Workflow["executors"],
  agent: Agent,
): Map<string, Executor | Agent> {
  const executors = new Map<string, Executor | Agent>([["agent", agent]]);
  for (const name of new Set([
    ...BUILT_IN_CLIS.keys(),
    ...Object.keys({ ...config.executors, ...declared }),
  ])) {
    const [configured, own] = [config.executors[name], declared[name]];
    // A workflow that says what to start also says which kind of worker that is.
    const { command, acp } = (own?.command ?? own?.acp) ? own : { ...configured };
    const executor = createExecutor(name, { ...configured, ...own, command, acp, mcp: config.mcp });
    if (executor) executors.set(name, executor);
  }
  return executors;
}

type Request = Parameters<Executors["find"]>[1];

export interface Roster extends Executors {
  names(): string[];
  firstReady(names: readonly string[], request: Request): ReturnType<Executors["find"]>;
  allReady(names: readonly string[], request: Request): Promise<string[]>;
}

/** Asks each executor whether it is ready until it says yes, since the asking starts a process. */
export function createRoster(executors: ReadonlyMap<string, Executor>): Roster {
  const asked = new Map<string, Promise<NoAnswer | undefined>>();

  async function find(name: string, request: Request): ReturnType<Executors["find"]> {
    if (name === "auto") return firstReady(withoutPrograms(AUTO_ORDER, executors), request);
    const executor = executors.get(name);
    if (!executor) {
      return {
        ok: false,
        reason: "worker",
        message: `There is no executor ${JSON.stringify(name)}${suggest(name, executors.keys())}`,
      };
    }

    const question = JSON.stringify([name, request.model, request.settings?.claude]);
    if (!asked.has(question)) asked.set(question, executor.unavailable(request));
    const problem = await asked.get(question);
    if (problem) asked.delete(question);
    return problem ?? { name, executor };
  }

  async function firstReady(names: readonly string[], request: Request): ReturnType<Executors["find"]> {
    for (const name of names) {
      const found = await find(name, request);
      if ("executor" in found) return found;
    }
    const message =
      "No executor is ready. Install and log in to claude, codex, gemini or opencode, or set a key such as ANTHROPIC_API_KEY or OPENAI_API_KEY.";
    return { ok: false, reason: "auth", message };
  }

  async function allReady(names: readonly string[], request: Request): Promise<string[]> {
    const found = await Promise.all(withoutPrograms(names, executors).map((name) => find(name, request)));
    return found.flatMap((each) => ("executor" in each ? each.name : []));
  }

  const candidates = (names: readonly string[]): Executor[] =>
    names
      .flatMap((name) => (name === "auto" ? withoutPrograms(AUTO_ORDER, executors) : name))
      .flatMap((name) => executors.get(name) ?? []);
  return { find, firstReady, allReady, candidates, names: () => [...executors.keys()] };
}
