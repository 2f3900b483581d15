import { resolve } from "node:path";
import picomatch from "picomatch";
import { quote, suggest } from "../../../text/nearest.ts";
import type { CommandSource, JobPhase } from "../../model.ts";
import { isComputed } from "../../values/template.ts";
import type { Origin } from "../read/reading.ts";
import { exists, neighbours } from "../sources.ts";
import type { YamlPosition } from "../yaml-position.ts";
import { checkCommand } from "./command.ts";
import { checkExpression } from "./expression.ts";
import { checkSnapshot, checkValue, checkWrite, type Surroundings } from "./keys.ts";

export function checkJob(job: JobPhase, origin: Origin, around: Surroundings): void {
  const { reach } = around;
  for (const key of [
    "prompt",
    "executor",
    "unlike",
    "model",
    "system",
    "contextFiles",
    "constraints",
    "timeout",
  ] as const) {
    checkValue(job[key], origin.at(key), reach);
  }
  checkValue(job.evidence.cite, origin.at("cite"), reach);
  checkValue(job.evidence.absent, origin.at("absent"), reach);
  checkWrite(job.write, origin.at("write"), reach);
  // A literal is a git revision.
  if (job.base !== undefined && isComputed(job.base)) checkSnapshot(job.base, origin.at("base"), reach);

  const command = (source: CommandSource, place: YamlPosition, ways: "env"[]): void =>
    checkCommand(source, place, { ...around, ways });
  for (const [index, check] of job.checks.entries()) {
    const place = origin.at("checks").at(index);
    command(check.run, place.at("run"), ["env"]);
    checkValue(check.env, place.at("env"), reach);
    if (check.when !== undefined) checkExpression(check.when, "boolean", place.at("when"), reach);
  }
  checkTests(job.tests, origin.at("tests"), around);
  if (job.serve) {
    command(job.serve.command, origin.at("serve").at("command"), []);
    const { url } = job.serve;
    const place = origin.at("serve").at("url");
    if (isComputed(url)) checkValue(url, place, reach);
    else if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
      place.error("serve.url must be an http:// or https:// URL");
    }
  }

  const each = (key: string, words: string[], problem: (word: string) => string | false): void => {
    for (const [index, word] of words.entries()) {
      const message = problem(word);
      if (message) origin.at(key).at(index).error(message);
    }
  };
  const unknown = (what: string, known: readonly string[]) => (name: string) =>
    !known.includes(name) &&
    `unknown ${what} ${quote(name)}${suggest(name, known) || "; add it to the configuration"}`;
  each("executor", job.executor, (name) => !isComputed(name) && unknown("executor", around.executors)(name));
  each("mcp", job.mcp, unknown("MCP server", around.mcp));
  each(
    "allow",
    job.allow,
    (prefix) => isComputed(prefix) && "allow is not a template; write the prefix itself",
  );

  const { untouched } = around;
  const absent = (path: string): string | false =>
    untouched !== undefined &&
    !isComputed(path) &&
    !picomatch.scan(path).isGlob &&
    !path.startsWith("!") &&
    !exists(resolve(untouched, path)) &&
    `${quote(path)} does not exist in the workspace${suggest(path, neighbours(path, untouched))}`;
  if (job.when === undefined) each("contextFiles", job.contextFiles, absent);
  if (job.when === undefined && job.write.length === 0) each("cite", job.evidence.cite, absent);
}

export function checkTests(tests: JobPhase["tests"], place: YamlPosition, around: Surroundings): void {
  if (tests?.run) checkCommand(tests.run, place.at("run"), { ...around, ways: [] });
  checkValue(tests?.files, place.at("files"), around.reach);
  for (const key of ["prove", "when"] as const) {
    const condition = tests?.[key];
    if (condition !== undefined) checkExpression(condition, "boolean", place.at(key), around.reach);
  }
}
