// Listens to the events that node:test sends to its reporters.
//
// `--test-reporter` cannot be used for that. It would replace the default reporter, clash with one that the command
// names, and be dropped from the process of each file, which alone knows what file a test belongs to.
import { Readable } from "node:stream";

export interface TestEvent {
  name: string;
  nesting: number;
  file?: string;
  line?: number;
  skip?: unknown;
  todo?: unknown;
  expectFailure?: unknown;
  message?: string;
  details?: { type?: string; error?: { failureType?: string; cause?: unknown } };
}

export type TestListener = (type: string, event: TestEvent) => void;

export const hasLoaded = (builtIn: string): boolean =>
  (process as unknown as { moduleLoadList: string[] }).moduleLoadList.includes(`NativeModule ${builtIn}`);

/** Calls back when this process first declares a test or a hook. node:test then begins to wait for `beforeExit`. */
export function onFirstTest(callback: () => void): void {
  process.on("newListener", function check(event: string) {
    if (event !== "beforeExit" || !hasLoaded("internal/test_runner/harness")) return;
    // `run()` waits for it too, but runs its files in processes of their own.
    if (!/getGlobalRoot|lazyBootstrapRoot/.test(currentStack())) return;
    process.off("newListener", check);
    callback();
  });
}

function currentStack(): string {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 20;
  const stack = String(new Error("stack").stack);
  Error.stackTraceLimit = stackTraceLimit;
  return stack;
}

/** The stream is private, so every stream is watched until it has shown itself. */
export function listenToTests(listener: TestListener): void {
  function emit(this: Readable, type: string | symbol, ...args: unknown[]): boolean {
    // Tests that a filter leaves out report to a second stream, to which nobody listens.
    const isOfTests = typeof type === "string" && type.startsWith("test:");
    if (isOfTests && this.listenerCount("test:fail") + this.listenerCount("test:summary") > 0) {
      Reflect.deleteProperty(Readable.prototype, "emit");
      this.emit = emit;
      listener(type, args[0] as TestEvent);
    }
    return (Object.getPrototypeOf(Readable.prototype) as Readable).emit.call(this, type, ...args);
  }
  Readable.prototype.emit = emit;
}
