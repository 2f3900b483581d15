// Prints the events of `go test -json` in the form that the command asked for.
import { appended } from "../native/program.ts";
import type { GoCommand } from "./command.ts";
import type { GoEvent } from "./package-run.ts";

export class GoConsole {
  readonly #command: GoCommand;
  /** Without -v, a test's output is shown only if it does not pass. By package, then by test. */
  readonly #held = new Map<string | undefined, Map<string, string>>();

  constructor(command: GoCommand) {
    this.#command = command;
  }

  print(line: string, event: GoEvent | undefined): void {
    if (!event || this.#command.wantsJson) process.stdout.write(`${line}\n`);
    else if (event.Action === "build-output") process.stderr.write(event.Output ?? "");
    else {
      const text = this.#command.isVerbose ? event.Output : this.#brief(event);
      if (text) process.stdout.write(text);
    }
  }

  #brief({ Action: action, Package: name, Test: test, Output: output = "" }: GoEvent): string {
    const held = this.#held.get(name) ?? new Map<string, string>();
    this.#held.set(name, held);
    if (test === undefined || test.startsWith("Benchmark")) {
      const unfinished = [...held.values()].join("");
      if (!/^(FAIL|ok)\s/.test(output)) return /^(PASS\n|=== )/.test(output) ? "" : output;
      held.clear();
      return unfinished + output;
    }
    const earlier = held.get(test) ?? "";
    if (["pass", "skip", "fail"].includes(action)) held.delete(test);
    else if (/^ *--- FAIL/.test(output)) held.set(test, output + earlier);
    else if (!output.startsWith("=== ")) held.set(test, appended(earlier, output));
    return action === "fail" ? earlier : "";
  }
}
