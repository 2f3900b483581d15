// `command` and `script` phases.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import { describeExit } from "../../process/describe-exit.ts";
import { failed, outcome, type Outcome } from "../../journal/events/outcome.ts";
import type { LaunchOptions } from "../../process/launch-options.ts";
import { type Exit, runProcess } from "../../process/run.ts";
import { withTemporaryFolder } from "../../process/temporary-folder.ts";
import { formatCommand } from "../../text/format.ts";
import { oneLine, shortened } from "../../text/text.ts";
import { tryParse } from "../../text/try-parse.ts";
import { maskByLine } from "../../verify/secrets/mask.ts";
import type { Step } from "../run/stage.ts";

function printedBy({ output, truncated, code }: Exit): Partial<Outcome> {
  return { output, outputCut: truncated || undefined, exitCode: code ?? undefined, attempts: 1 };
}

function dataOf({ stdout, truncated }: Exit): Partial<Outcome> {
  const text = stdout.trim();
  const data = tryParse(text);
  if (data !== undefined) return { data };
  if (truncated) return { dataProblem: "printed more than the 4 MiB that are kept" };
  if (text === "") return { dataProblem: "printed nothing on standard output" };
  const start = JSON.stringify(oneLine(maskByLine(text), 80));
  return { dataProblem: `printed something other than one JSON value, beginning ${start}` };
}

export async function runCommand(
  { command, env, stdin }: Step & { kind: "command" },
  launch: LaunchOptions,
): Promise<Outcome> {
  const exit = await runProcess({ ...launch, command, stdin, env: { ...launch.env, ...env } });
  const result = printedBy(exit);
  if (exit.code === 0) return outcome("accepted", { ...result, ...dataOf(exit) });
  return failed("command", `\`${formatCommand(command)}\` ${describeExit(exit)}.`, result);
}

/** Runs in the child. The result goes to a file, so that the script is free to print. */
const SCRIPT_HOST = `
import { writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";
const { url, args, input, resultFile } = await json(process.stdin);
const { default: main } = await import(url);
if (typeof main !== "function") throw new TypeError("The script's default export must be a function.");
const result = await main(args, { cwd: process.cwd(), env: process.env, input });
writeFileSync(resultFile, JSON.stringify(result ?? null));
process.exit(0);
`;

const scriptResult = z.object({
  success: z.boolean(),
  output: z.string().default(""),
  data: z.unknown().optional(),
});

export function runScript(
  { script, args, input, env }: Step & { kind: "script" },
  launch: LaunchOptions,
): Promise<Outcome> {
  return withTemporaryFolder(async (folder) => {
    const resultFile = join(folder, "result.json");
    const name = `The script ${basename(script)}`;
    const exit = await runProcess({
      ...launch,
      command: [process.execPath, "--input-type=module", "--eval", SCRIPT_HOST],
      stdin: JSON.stringify({ url: pathToFileURL(script).href, args, input, resultFile }),
      env: { ...launch.env, ...env },
    });
    const printed = printedBy(exit);
    if (exit.code !== 0) return failed("command", `${name} ${describeExit(exit)}.`, printed);

    const result = scriptResult.safeParse(
      tryParse(readFileSync(resultFile, { encoding: "utf8", flag: "a+" })),
    );
    if (!result.success) {
      return failed("output", `${name} must return { success: boolean, output: string, data? }.`, printed);
    }
    const { success, output, data = null } = result.data;
    if (success) return outcome("accepted", { output, data, exitCode: 0, attempts: 1 });
    const [why = ""] = output.trim().replace(/^#+ /, "").split("\n", 1);
    return failed("command", shortened(why, 200) || `${name} reported a failure.`, {
      output,
      exitCode: 1,
      attempts: 1,
    });
  });
}
