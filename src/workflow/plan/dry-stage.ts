// The stage on which nothing happens: it notes what the interpreter asks of it.
import { isFile } from "../../job/context-files.ts";
import { failed, outcome, type Outcome } from "../../journal/events/outcome.ts";
import type { GroupPhase } from "../model.ts";
import type {
  Failure,
  Gathered,
  Item,
  LeafPhase,
  Queueing,
  Rehearsal,
  Site,
  Stage,
  Step,
  Undecided,
  Visit,
} from "../run/stage.ts";
import { Unknown } from "../values/value.ts";
import { planJob, type Surroundings } from "./job.ts";
import type { PlannedPhase } from "./plan.ts";
import type { Stub, Stubs } from "./stubs.ts";
import { plannedValues, stubbedValues, unknownChanges } from "./values.ts";

export const MOST_VISITS = 20_000;

/** The walk has gone past `MOST_VISITS`. */
export class TooLong extends Error {}

interface Entry {
  visit: Visit;
  planned: PlannedPhase;
  stub?: Stub | undefined;
}

export class DryStage implements Stage {
  readonly #around: Surroundings;
  readonly #stubs: Stubs;
  readonly #entries = new Map<string, Entry>();
  /** The groups around the current phase. Nothing runs at once here, so there is one such list. */
  readonly #groups: Entry[] = [];
  readonly #runs = new Map<string, number>();
  readonly #site: Site;

  constructor(around: Surroundings, stubs: Stubs) {
    this.#around = around;
    this.#stubs = stubs;
    this.#site = { tree: "", isFile: (path) => isFile(around.root, path) };
  }

  get phases(): PlannedPhase[] {
    return Array.from(this.#entries.values(), ({ planned }) => planned);
  }

  readonly rehearsal: Rehearsal = {
    assume: (visit: Visit, key: Undecided, source: string): void => {
      this.#entry(visit).planned.undecided[key] = source.trim();
    },
    amend: (visit, value) => {
      const { planned, stub } = this.#entry(visit);
      if (stub) Object.assign(value, stubbedValues(visit.phase, stub));
      if (Object.keys(planned.undecided).some((key) => key !== "when")) {
        const group = new Unknown(visit.phase.name);
        Object.assign(value, { results: group.member("results"), round: group.member("round") });
      }
    },
  };

  recall(): undefined {
    return undefined;
  }

  settle(visit: Visit, result: Outcome): Outcome {
    const status = result.status === "accepted" ? "planned" : result.status;
    Object.assign(this.#entry(visit).planned, { status, message: result.message });
    return result;
  }

  async perform(visit: Visit<LeafPhase>, resolve: (site: Site) => Promise<Step | Outcome>): Promise<Outcome> {
    const entry = this.#entry(visit);
    const step = await resolve(this.#site);
    if ("status" in step) return this.settle(visit, step);
    if (step.kind === "job") {
      const job = await planJob(step.job, this.#around);
      if ("error" in job) return this.settle(visit, failed("worker", job.error));
      entry.planned.step = { kind: "job", ...job };
    } else {
      entry.planned.step = step;
    }
    return this.settle(visit, this.#asStubbed(entry));
  }

  async enclose(
    visit: Visit,
    body: (before: string, site: Site) => Promise<Failure | undefined>,
  ): Promise<Outcome> {
    const entry = this.#entry(visit);
    this.#groups.push(entry);
    const failure = await body("", this.#site);
    this.#groups.pop();
    return this.settle(visit, failure ? failed(failure.reason, failure.message) : this.#asStubbed(entry));
  }

  async fanOut(visit: Visit<GroupPhase>, items: Item[]): Promise<Gathered> {
    const failures: Gathered["failures"] = [];
    for (const item of items) failures.push(await item.run(this, "", { signal: visit.signal }));
    return { failures, failure: failures.find(Boolean), tree: "" };
  }

  queue(visit: Visit<GroupPhase>, { items }: Queueing): Promise<Gathered> {
    return this.fanOut(
      visit,
      items.filter(({ ticket }) => ticket.commit === undefined),
    );
  }

  confirm(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  changeValues(_before: string, _after: string, group: Visit): Record<string, unknown> {
    return unknownChanges(group.phase.name);
  }

  phaseValues({ key, phase }: Visit, result: Outcome): Record<string, unknown> {
    // For a phase that was never reached, the key is its group's.
    const entry = result.status === "skipped" ? undefined : this.#entries.get(key);
    if (!entry) return plannedValues(phase, result, true);
    const mayNotPass = ({ visit, planned }: Entry): boolean =>
      visit.phase.continueOnFailure ||
      planned.undecided.when !== undefined ||
      planned.undecided.while !== undefined;
    const certain = entry.stub !== undefined || ![entry, ...this.#groups].some(mayNotPass);
    return { ...plannedValues(phase, result, certain), ...(entry.stub && stubbedValues(phase, entry.stub)) };
  }

  #entry(visit: Visit): Entry {
    const { key, phase } = visit;
    const known = this.#entries.get(key);
    if (known) return known;
    if (this.#entries.size === MOST_VISITS) throw new TooLong();
    const { kind, humanConfirm } = phase;
    const planned: PlannedPhase = {
      key,
      kind,
      status: "planned",
      undecided: {},
      stubbed: false,
      humanConfirm,
    };
    const entry = { visit, planned };
    this.#entries.set(key, entry);
    return entry;
  }

  /** Takes the phase's next stub. The last one stands for all later runs. */
  #asStubbed(entry: Entry): Outcome {
    const { phase } = entry.visit;
    const users = this.#groups.filter(({ visit }) => visit.phase.kind === "use");
    const path = [...users, entry].map(({ visit }) => visit.phase.name).join("/");
    const runs = this.#runs.get(path) ?? 0;
    this.#runs.set(path, runs + 1);
    const stubs = this.#stubs.get(path);
    entry.stub = stubs?.[runs] ?? stubs?.at(-1);
    entry.planned.stubbed = entry.stub !== undefined;
    if (entry.stub?.ok !== false) return outcome("accepted");
    return failed(
      phase.kind === "command" || phase.kind === "script" ? "command" : "worker",
      "Its stub says that it fails.",
    );
  }
}
