// What accepted jobs demand of the files that their work is merged into.
import type { JobCheck } from "../../journal/events/job-events.ts";
import type { Proof, TestTerms } from "../../journal/events/proof.ts";
import { unmask } from "../../journal/file/secrets.ts";
import type { PhaseRecord } from "../../journal/folds/ledger.ts";
import type { Snapshot } from "../../workspace/workspace.ts";

/** Each distinct check, and each distinct command that proves a change. */
export class Demands {
  /** What the jobs that were added here found by themselves. */
  readonly proofs: Proof[] = [];
  readonly #checks: Map<string, JobCheck>;
  readonly #tests: Map<string, TestTerms>;

  constructor(earlier?: Demands) {
    this.#checks = new Map(earlier && earlier.#checks);
    this.#tests = new Map(earlier && earlier.#tests);
  }

  get checks(): JobCheck[] {
    return [...this.#checks.values()];
  }

  get tests(): TestTerms[] {
    return [...this.#tests.values()];
  }

  /** A check that had to fail counts only if nothing came after it, so that its job left the files `last`. */
  add(phases: readonly PhaseRecord[], last?: Snapshot): this {
    for (const { outcome, history } of phases) {
      const job = history.findLast((event) => event.type === "job.started");
      if (!job || outcome?.status !== "accepted") continue;
      const { checks, tests } = unmask({ checks: job.checks, tests: job.tests }, process.env).value;
      if (tests) this.addTests(tests);
      if (outcome.proof) this.proofs.push(outcome.proof);
      for (const check of checks.filter(({ expect }) => expect === "pass" || outcome.after === last)) {
        this.#checks.set(JSON.stringify([check.run, check.env, check.expect]), check);
      }
    }
    return this;
  }

  addTests(terms: TestTerms): void {
    this.#tests.set(JSON.stringify(terms.run), terms);
  }
}
