// From a library user's options to what the runtime takes.
import { unlessAborted } from "../../agent/deadline.ts";
import { UsageError } from "../../text/usage-error.ts";
import type { Person } from "../../workflow/live/person.ts";
import type { Host } from "../plan/host.ts";
import type { RunOptions } from "../run/run.ts";
import { checked, type CheckedOptions, decisionSchema } from "./arguments.ts";
import { functionExecutor } from "./executor.ts";

export const settingsOf = ({
  executor,
  model,
  verify,
  inPlace,
  budget,
  taskBudget,
}: CheckedOptions): RunOptions => ({
  overrides: { executor, model, verify, inPlace },
  budget: { ...budget, share: taskBudget },
});

export const executorsOf = ({ executors = {} }: CheckedOptions): NonNullable<Host["executors"]> =>
  Object.fromEntries(Object.entries(executors).map(([name, work]) => [name, functionExecutor(name, work)]));

export interface LibraryHost {
  host: Host;
  /**
   * Does one piece of work, with a signal that also aborts when a callback throws. So the run stops in good
   * order and can be resumed, and only then does the caller get the error.
   */
  guard: <T>(signal: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>) => Promise<T>;
}

export function hostOf(options: CheckedOptions): LibraryHost {
  const { tools, middleware, onEvent, onPause } = options;
  let fault = new AbortController();

  const person: Person = async (pause, signal) => {
    try {
      const given = await unlessAborted(Promise.resolve(onPause?.(pause, signal)), signal);
      if (given === undefined) return undefined;
      const decision = checked("onPause gave no decision", decisionSchema, given);
      if ((pause.reason === "question") === (decision.decision === "answer")) return decision;
      const expected = pause.reason === "question" ? "{ answer }" : "{ approve } or { reject }";
      throw new UsageError(`${pause.key} is waiting for ${expected}.`);
    } catch (error) {
      if (!signal.aborted) fault.abort(error);
      return undefined;
    }
  };

  return {
    host: {
      executors: executorsOf(options),
      tools: tools && (() => tools),
      middleware,
      person: onPause && person,
      onEvent(event) {
        try {
          // A copy, since the run goes on to read its own.
          onEvent?.(structuredClone(event));
        } catch (error) {
          fault.abort(error);
        }
      },
    },
    async guard(signal, work) {
      const own = fault;
      const result = await work(AbortSignal.any(signal ? [own.signal, signal] : [own.signal]));
      if (!own.signal.aborted) return result;
      fault = new AbortController();
      throw own.signal.reason;
    },
  };
}
