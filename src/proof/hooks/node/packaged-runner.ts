// A test runner that is installed as an npm package, and the means to get into it.
import Module from "node:module";

export interface PackagedRunner {
  /** Matches the scripts that start it, each written as `package/path`. */
  scripts: RegExp;
  /**
   * Called before that script loads. It starts its results only once it has hold of the runner, so that with a version
   * that it does not understand the whole command counts as one test.
   */
  hook(folder: string, packageFolder: string): void;
}

/** Gives `replace` whatever `require` returns. The caller of `require` gets the result. */
export function onRequire(replace: (request: string, exported: unknown) => unknown): () => void {
  const loader = Module as unknown as Record<string, (request: string, ...rest: unknown[]) => unknown>;
  const load = loader["_load"];
  let isActive = true;
  function watched(this: unknown, request: string, ...rest: unknown[]): unknown {
    const exported = load?.call(this, request, ...rest);
    return isActive ? replace(request, exported) : exported;
  }
  loader["_load"] = watched;
  return () => {
    isActive = false;
    if (load && loader["_load"] === watched) loader["_load"] = load;
  };
}

export function removeFlags(...flags: string[]): void {
  process.argv = process.argv.filter((argument) => !flags.includes(argument));
}

/** A runner takes a reporter only as the path of a module. `reporter.mjs` and `reporter.cjs` export this one. */
export function offerReporter(reporter: new () => object): void {
  Object.defineProperty(globalThis, Symbol.for("harness-kit.reporter"), { value: reporter });
}
