// The confined copy in which a proof's runs are made. Each run starts from a snapshot, with nothing left of the last.
import type { TestRunSummary } from "../../journal/events/proof.ts";
import { quoted } from "../../text/quote.ts";
import { formatCommand } from "../../text/format.ts";
import { confinementOf, hindrance, type SandboxSettings } from "../../workspace/copies/confinement.ts";
import { Copies } from "../../workspace/copies/copies.ts";
import { Copy, type CopyOwner, type Filling } from "../../workspace/copies/copy.ts";
import { isBuildOutput, packageFolderOf } from "../../workspace/copies/ignored-kinds.ts";
import { linkSurroundings } from "../../workspace/copies/surroundings.ts";
import { type Snapshot, Workspace } from "../../workspace/workspace.ts";
import type { IgnoredEntry, IgnoredKind } from "./ignored-files.ts";
import { runTests, type TestCommand } from "./run-tests.ts";
import { tally, type TestRun } from "./test-run.ts";

export interface ProofSite {
  owner: CopyOwner;
  /** The copy whose installed packages the tests get. Without one, they get the user's. */
  lender?: Copy | undefined;
  sandbox: SandboxSettings;
  onCopying?: Filling["onProgress"];
  onStart?: ((run: Label) => void) | undefined;
  onEnd?: ((run: TestRunSummary) => void) | undefined;
}

export type Label = Pick<TestRunSummary, "run" | "note">;

/** What the tests get besides a snapshot's files. */
export interface Provisions {
  lends: IgnoredKind[];
  /** A command that comes before the tests. */
  build?: string | undefined;
  /** Links to what lies beside and above the project. */
  surroundings?: boolean | undefined;
}

export interface RunRequest {
  tree: Snapshot;
  command: TestCommand;
  provisions: Provisions;
  ignored: readonly IgnoredEntry[];
  only?: readonly string[] | undefined;
  signal: AbortSignal;
}

export class TestBed {
  readonly site: ProofSite;
  #opened: Copies | undefined;
  readonly #trusted: Snapshot;
  #isSetUp = false;

  /** `fork.setup` is not confined, so it runs on `trusted`, the files without the change. */
  constructor(site: ProofSite, trusted: Snapshot) {
    this.site = site;
    this.#trusted = trusted;
  }

  /** The folder that lends the packages. */
  get origin(): Workspace {
    return this.site.lender?.workspace ?? this.site.owner.home;
  }

  /** Each lender has its own, so that the packages are copied once. */
  get #copies(): Copies {
    const { owner, lender } = this.site;
    return (this.#opened ??= new Copies(owner, lender?.slot.folder ?? owner.home.place.copiesFolder));
  }

  /** Throws the signal's reason if it is stopped. `hindrance` says how the harness stood in the way, if it did. */
  async run(label: Label, request: RunRequest): Promise<TestRun & { hindrance?: string | undefined }> {
    const { owner, sandbox, onStart, onEnd } = this.site;
    const { provisions, only, signal } = request;
    const copy = await this.#fill(request);
    try {
      if (provisions.surroundings) {
        await linkSurroundings(owner.home.place.top, copy.slot.files, "everything");
      }
      const command = this.#commandIn(copy, request);
      const { checks } = await confinementOf(
        { workspace: copy.workspace, copy, sandbox },
        { ...command, serve: undefined },
      );
      // A mix is made of files that no one wrote together, so a hook may relax a check of their lockfile.
      const isMix = label.run === "old tests" || label.run === "new tests";
      const env = { ...checks.env, ...(isMix && { HK_PROOF_MIX: "1" }) };
      const launch = { ...checks, env, owner: owner.run, signal };
      onStart?.(label);
      const { run } = await runTests(command, launch, only);
      signal.throwIfAborted();
      // The whole command, as one test, has the same name in every copy.
      const whole = run.perTest ? undefined : [...run.tests.values()][0];
      const id = formatCommand(request.command.run);
      if (whole) run.tests = new Map([[id, { ...whole, id }]]);
      onEnd?.({
        ...label,
        ...tally(run),
        ok: run.exitCode === 0,
        ...(run.timedOut && { timedOut: true }),
        elapsedMs: run.elapsedMs,
      });
      return { ...run, hindrance: run.exitCode === 0 ? undefined : hindrance(run.output, launch) };
    } finally {
      this.#copies.give(copy);
    }
  }

  async close(): Promise<void> {
    await this.#opened?.close();
  }

  async #fill({ tree, provisions, ignored, signal }: RunRequest): Promise<Copy> {
    const lent = ignored.filter(({ kind }) => provisions.lends.includes(kind)).map(({ path }) => path);
    const filling = { origin: this.origin, lent, signal, onProgress: this.site.onCopying };
    if (this.site.owner.setup !== undefined && !this.#isSetUp) {
      this.#copies.give(await this.#copies.take({ ...filling, at: this.#trusted }));
      this.#isSetUp = true;
    }
    return this.#copies.take({ ...filling, at: tree });
  }

  #commandIn(copy: Copy, { command, provisions }: RunRequest): TestCommand {
    // What the set-up built is of other files, unless it is built again.
    const hasBuilt = copy.setUpEntries.some((path) => isBuildOutput(path) && !packageFolderOf(path));
    const steps = [hasBuilt ? copy.owner.setup : undefined, provisions.build].filter(
      (it) => it !== undefined,
    );
    const run = typeof command.run === "string" ? copy.toCopy(command.run) : command.run.map(copy.toCopy);
    const inShell = (step: string | readonly string[]): string => `sh -c ${quoted(formatCommand(step))}`;
    return {
      ...command,
      run: steps.length > 0 ? [...steps, run].map(inShell).join(" && ") : run,
      env: Object.fromEntries(Object.entries(command.env ?? {}).map(([name, it]) => [name, copy.toCopy(it)])),
    };
  }
}
