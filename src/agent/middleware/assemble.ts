import { resolve } from "node:path";
import { importFile } from "../../paths/import-file.ts";
import type { Assignment } from "../assignment.ts";
import { messageOf, TurnFailure } from "../failure.ts";
import { type Middleware, MiddlewareChain, type MiddlewareSource } from "../middleware.ts";
import type { AgentSettings, MiddlewareName } from "../settings.ts";
import { scopeGuard, workspaceGuard } from "./guards.ts";
import { commandHints } from "./hints.ts";
import { loopDetection } from "./loops.ts";
import { longOutput } from "./output.ts";
import { skeletonWarning } from "./skeleton.ts";
import { timeWarnings } from "./time.ts";
import { todoReminder } from "./todos.ts";

const BUILT_IN: Record<MiddlewareName, (assignment: Assignment) => Middleware> = {
  workspace: workspaceGuard,
  scope: scopeGuard,
  time: timeWarnings,
  todos: todoReminder,
  loops: loopDetection,
  skeleton: skeletonWarning,
  hints: commandHints,
  output: longOutput,
};

const HOOKS = ["beforeModel", "afterModel", "beforeTool", "afterTool"] as const;

const instantiate = (source: MiddlewareSource): Middleware =>
  typeof source === "function" ? source() : source;

async function load(workspace: string, path: string): Promise<Middleware> {
  try {
    const module = (await importFile(resolve(workspace, path))) as {
      default?: MiddlewareSource;
    };
    const middleware = module.default && instantiate(module.default);
    if (!middleware || !HOOKS.some((hook) => typeof middleware[hook] === "function")) {
      throw new Error(`its default export must have one of ${HOOKS.join(", ")}`);
    }
    middleware.name ||= path;
    return middleware;
  } catch (error) {
    throw new TurnFailure("worker", `Cannot load the middleware ${path}: ${messageOf(error)}`);
  }
}

/** The built-in middleware that the job has not switched off, the caller's, and the modules that the job names. */
export async function assembleMiddleware(
  assignment: Assignment,
  settings: AgentSettings,
  extra: readonly MiddlewareSource[],
): Promise<MiddlewareChain> {
  const builtIn = Object.entries(BUILT_IN)
    .filter(([name]) => settings.middleware?.[name] !== false)
    .map(([, create]) => create(assignment));
  const modules = await Promise.all((settings.use ?? []).map((path) => load(assignment.workspace, path)));
  return new MiddlewareChain([...builtIn, ...extra.map(instantiate), ...modules]);
}
