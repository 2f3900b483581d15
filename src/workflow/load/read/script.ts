import { dirname, resolve } from "node:path";
import { quote, suggest } from "../../../text/nearest.ts";
import { neighbours } from "../sources.ts";
import type { YamlPosition } from "../yaml-position.ts";
import type { Reading } from "./reading.ts";

/** The absolute path of a phase's script. One that is missing, or cannot be run, is reported. */
export function findScript(written: string, place: YamlPosition, { file, reader }: Reading): string {
  const path = resolve(dirname(file), written);
  const problem = reader.has(path)
    ? scriptProblem(path)
    : `does not exist beside this file${suggest(written, neighbours(written, dirname(file)))}`;
  if (problem) place.error(`${quote(written)} ${problem}`);
  return path;
}

/** Why a script cannot be run, judging by its name. */
function scriptProblem(path: string): string | undefined {
  if (/\.[mc]?js$/.test(path)) return undefined;
  if (!/\.m?ts$/.test(path)) return "is not a .js or .mjs module; run other programs with command";
  if ((process.features as { typescript?: unknown }).typescript) return undefined;
  return `is TypeScript, which Node ${process.versions.node} cannot run; use Node 22.18 or later, or compile it to .js`;
}
