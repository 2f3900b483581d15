// Reads what `cargo test` prints: its build messages, the line that names each target, and libtest's events.
import { basename, dirname } from "node:path";
import { parsed, type Report } from "../native/program.ts";
import type { CargoCommand } from "./command.ts";
import { placeOfDoctest, placeOfTest } from "./places.ts";
import { type LibtestEvent, TargetRun, type TargetSite } from "./target-run.ts";
import { type CargoWorkspace, crateName, type Target } from "./workspace.ts";

interface BuildMessage {
  reason: string;
  manifest_path: string;
  target: Target;
  executable?: string | null;
  message?: { level: string; message: string; rendered: string };
}

const STATUS_LINE = /^(?= *[A-Z][\w-]+ )[ \w-]{12} /;
const EVENT_START = /\{ "type": "(suite|test|bench|report)", /;

export class CargoOutput {
  readonly #command: CargoCommand;
  readonly #workspace: CargoWorkspace | undefined;
  readonly #harnesses: readonly string[];
  readonly #report: Report;
  /** By the name of its file. */
  readonly #programs = new Map<string, BuildMessage>();
  #isBuilt = false;
  #target: TargetRun | undefined;

  constructor(
    command: CargoCommand,
    workspace: CargoWorkspace | undefined,
    harnesses: readonly string[],
    report: Report,
  ) {
    this.#command = command;
    this.#workspace = workspace;
    this.#harnesses = harnesses;
    this.#report = report;
  }

  take(line: string): void {
    const built = !this.#isBuilt && line.startsWith('{"reason":') ? parsed<BuildMessage>(line) : undefined;
    if (built) return this.#takeBuild(built, line);
    const site = this.#isBuilt ? this.#siteOf(line) : undefined;
    if (site) {
      this.endTarget();
      this.#target = new TargetRun(site);
    }
    // What a test prints with no line end comes before the event, on its line.
    const at = line.search(EVENT_START);
    const event = at === -1 ? undefined : parsed<LibtestEvent>(line.slice(at));
    if (!event || !this.#target) return this.#takeText(line);
    if (at > 0) this.#takeText(line.slice(0, at));
    const text = this.#target.take(event, this.#command.isQuiet);
    process.stdout.write(this.#command.wantsEvents ? `${line.slice(at)}\n` : text);
  }

  endTarget(): void {
    process.stdout.write(this.#target?.end(this.#report) ?? "");
  }

  #takeText(line: string): void {
    const isOfTest = this.#target?.isMidway;
    if (!isOfTest && STATUS_LINE.test(line)) {
      if (this.#command.isQuiet) return;
    } else this.#target?.takeText(line);
    (isOfTest ? process.stdout : process.stderr).write(`${line}\n`);
  }

  #takeBuild(built: BuildMessage, line: string): void {
    const { reason, executable, message, manifest_path: manifest } = built;
    if (reason === "build-finished") this.#isBuilt = true;
    if (executable) this.#programs.set(basename(executable), built);
    if (this.#command.wantsMessages) process.stdout.write(`${line}\n`);
    else if (message) process.stderr.write(message.rendered);
    if (message?.level === "error") {
      this.#report({ failure: { file: dirname(manifest), message: message.rendered } });
    }
  }

  #siteOf(line: string): TargetSite | undefined {
    const crate = /^ {3}Doc-tests (\S+)$/.exec(line)?.[1];
    if (crate) {
      const { workspace_root: root = ".", packages = [] } = this.#workspace ?? {};
      const isIt = ({ name, kind }: Target): boolean =>
        crateName(name) === crateName(crate) && /lib|macro/.test(kind.join());
      const owner = packages.find(({ targets }) => targets.some(isIt));
      // A test may print the same line, by running cargo on another project.
      if (!owner && this.#target?.isMidway) return undefined;
      const folder = dirname(owner?.manifest_path ?? ".");
      const placeOf: TargetSite["placeOf"] = (name) =>
        placeOfDoctest(name.startsWith("src/") ? [folder, root] : [root, folder], name);
      return { folder, placeOf };
    }
    const names = line.startsWith("     Running ") ? (line.match(/[\w-]+-[\da-f]{16}/g) ?? []) : [];
    const program = names.map((name) => this.#programs.get(name)).find(Boolean);
    if (!program) return undefined;
    const [folder, { name, src_path: file }] = [dirname(program.manifest_path), program.target];
    const isWhole = this.#harnesses.includes(`${folder}/${crateName(name)}`);
    return {
      folder,
      placeOf: (test) => placeOfTest(file, test),
      whole: isWhole ? { file, path: [name] } : undefined,
    };
  }
}
