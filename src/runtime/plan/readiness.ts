// Who can work, asked without a run to work in.
import { TurnFailure } from "../../agent/failure.ts";
import { chooseModel } from "../../agent/models/providers.ts";
import type { Config } from "../config/config.ts";
import { builtInClis } from "../config/clis.ts";
import { createExecutors } from "./executors.ts";

export type Readiness = { name: string; model?: string | undefined } | { name: string; problem: string };

export interface Wish {
  cwd: string;
  model?: string | undefined;
  provider?: string | undefined;
}

/** `name` is a built-in or a configured executor. */
export async function readinessOf(name: string, config: Config, wish: Wish): Promise<Readiness> {
  const executor = createExecutors(config, {}, undefined).get(name);
  if (executor) {
    const refusal = await executor.unavailable(wish);
    return refusal ? { name, problem: refusal.message } : { name, model: wish.model };
  }
  const choice = chooseModel({ ...config, provider: wish.provider }, wish.model);
  return choice instanceof TurnFailure
    ? { name, problem: choice.message }
    : { name, model: `${choice.provider}/${choice.id}` };
}

/** Who may take a conversation's turn, in order. With a key our agent leads, since only it can hand work out. */
export function whoMayAnswer(
  config: Config,
  { executor, provider }: { executor?: string | undefined; provider?: string | undefined },
): string[] {
  const name = executor ?? (provider ? "agent" : config.executor);
  return name === "auto" ? ["agent", ...builtInClis(config)] : [name];
}
