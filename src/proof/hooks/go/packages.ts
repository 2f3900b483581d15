// The packages that a `go test` takes, and where their tests are written.
import { dirname, join } from "node:path";
import { ask, textOf } from "../native/program.ts";
import type { GoCommand } from "./command.ts";

export interface GoPackage {
  folder: string;
  files: string[];
}

const FORMAT =
  "{{.ImportPath}}\t{{.Dir}}{{range .TestGoFiles}}\t{{.}}{{end}}{{range .XTestGoFiles}}\t{{.}}{{end}}";

/** By import path. */
export function listPackages(command: GoCommand): Map<string, GoPackage> {
  const lines = ask(command.listing(FORMAT)).split("\n").filter(Boolean);
  return new Map(
    lines.map((line) => {
      const [name = "", folder = "", ...files] = line.split("\t");
      return [name, { folder, files: files.map((file) => join(folder, file)) }];
    }),
  );
}

/** Whole packages, since their test files share helpers and state. Nothing leaves the command as it is. */
export function packagesWith(
  files: string[] | undefined,
  packages: Map<string, GoPackage>,
): string[] | undefined {
  const folders = new Set(files?.flatMap((file) => [file, dirname(file)]));
  const chosen = [...packages].filter(([, { folder }]) => folders.has(folder)).map(([name]) => name);
  return chosen.length > 0 && chosen.length < packages.size ? chosen : undefined;
}

export type Declarations = Map<string, { file: string; line: number }>;

/** Comments and strings are matched too, so that a function quoted in one is passed over. */
const FUNCTION =
  /\/\/.*|\/\*[^]*?\*\/|`[^`]*`|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|^func\s+([\p{L}\p{N}_]+)|\n/gmu;

export function declarationsIn({ files }: GoPackage): Declarations {
  const found: Declarations = new Map();
  for (const file of files) {
    let line = 1;
    for (const [text, name] of textOf(file).matchAll(FUNCTION)) {
      if (name && !found.has(name)) found.set(name, { file, line });
      line += text.split("\n").length - 1;
    }
  }
  return found;
}
