import { dirname, resolve } from "node:path";
import type * as z from "zod";
import { quote, suggest } from "../../../text/nearest.ts";
import type { JobPhase, Json } from "../../model.ts";
import type { phaseSchemas } from "../schema.ts";
import { neighbours } from "../sources.ts";
import { SourceFile, YamlPosition } from "../yaml-position.ts";
import { originalScope, type Translated } from "./original-format.ts";
import { readOutputType } from "./output-type.ts";
import { listOf, type Origin, readCommand, readEnv, type Reading } from "./reading.ts";
import { readTests } from "./tests.ts";

const DEFAULT_RETRIES = 2;
const DEFAULT_TIMEOUT_MS = 2 * 60 * 60 * 1000;
const DEFAULT_STALL_MS = 10 * 60 * 1000;

/** A job's own keys, or the file's `defaults`. */
export interface JobKeys {
  valid: Partial<z.output<typeof phaseSchemas.job>>;
  translated: Translated;
  place: YamlPosition;
}

type Job = Omit<JobPhase, "name" | "continueOnFailure" | "humanConfirm">;

export function readJob(own: JobKeys, defaults: JobKeys, reading: Reading): { job: Job; origin: Origin } {
  const keys = { ...defaults.valid, ...own.valid };
  const evidence = { ...defaults.valid.evidence, ...own.valid.evidence };
  const prompt = readPrompt(own, reading);
  const at = (key: string): YamlPosition => {
    if (key === "prompt") return prompt.place;
    if (key === "cite" || key === "absent") {
      return (own.valid.evidence?.[key] ? own : defaults).place.at("evidence").at(key);
    }
    return (key in own.valid || !(key in defaults.valid) ? own : defaults).place.at(key);
  };

  const output = keys.output === undefined ? undefined : readOutputType(keys.output, at("output"));
  const original = own.translated.originalJob || (defaults.translated.originalJob && !own.valid.executor);
  const agent = (defaults.valid.agent ?? own.valid.agent) && { ...defaults.valid.agent, ...own.valid.agent };
  const job: Job = {
    kind: "job",
    prompt: prompt.text,
    executor: listOf(keys.executor),
    unlike: keys.unlike,
    model: keys.model,
    system: keys.system,
    maxTurns: keys.maxTurns,
    contextFiles: listOf(keys.contextFiles),
    constraints: listOf(keys.constraints),
    write: original && !keys.write ? originalScope(keys.name ?? "this job", at("name")) : listOf(keys.write),
    allow: listOf(keys.allow),
    network: keys.network ?? false,
    inPlace: keys.inPlace,
    checks: readChecks(keys.checks, at("checks")),
    tests: readTests(keys.tests, at("tests")),
    evidence: {
      facts: evidence.facts ?? 1,
      cite: listOf(evidence.cite),
      changes: evidence.changes,
      absent: evidence.absent && { text: listOf(evidence.absent.text), in: listOf(evidence.absent.in) },
    },
    base: keys.base,
    output,
    verify: keys.verify ?? "strict",
    retries: keys.retries ?? DEFAULT_RETRIES,
    timeout: typeof keys.timeout === "string" ? keys.timeout : undefined,
    timeoutMs: typeof keys.timeout === "number" ? keys.timeout : DEFAULT_TIMEOUT_MS,
    stallMs: keys.stallTimeout ?? DEFAULT_STALL_MS,
    mcp: listOf(keys.mcp),
    serve: keys.serve && {
      command: readCommand(keys.serve.command, at("serve").at("command")),
      url: keys.serve.url,
    },
    settings: {
      agent: agent as Json | undefined,
      claude: (own.translated.claudeSettings ?? defaults.translated.claudeSettings) as Json | undefined,
    },
  };
  const declared = { ...defaults.translated.keys, ...own.translated.keys };
  const isReadOnly = job.write.length === 0 && listOf(declared.write ?? []).length === 0;
  if (own.valid.tests && isReadOnly) {
    at("tests").error("tests proves a change, but the job has no write; use checks");
  }
  if (own.valid.evidence?.changes && isReadOnly) {
    at("evidence").at("changes").error("evidence.changes asks for a change, but the job has no write");
  }
  // A default that asks for changes is meant for the jobs that can make them.
  if (job.write.length === 0) job.evidence.changes = job.tests = undefined;
  return { job, origin: { at, opaque: !output && declared.output !== undefined } };
}

function readPrompt({ valid, place }: JobKeys, reading: Reading): { text: string; place: YamlPosition } {
  const { prompt, promptFile } = valid;
  if (promptFile === undefined) return { text: prompt ?? "", place: place.at("prompt") };
  if (prompt !== undefined) place.at("promptFile").key.error("a job has prompt or promptFile, not both");

  const folder = dirname(reading.file);
  const file = resolve(folder, promptFile);
  const result = reading.reader.read(file);
  if ("problem" in result) {
    const hint = result.missing
      ? ` beside this file${suggest(promptFile, neighbours(promptFile, folder))}`
      : "";
    place.at("promptFile").error(`${quote(promptFile)} ${result.problem}${hint}`);
    return { text: "", place };
  }
  if (result.text.trim() === "") place.at("promptFile").error(`${quote(promptFile)} is empty`);
  return { text: result.text, place: new YamlPosition(new SourceFile(file, result.text, reading.findings)) };
}

function readChecks(checks: JobKeys["valid"]["checks"], list: YamlPosition): JobPhase["checks"] {
  return listOf(checks).map((check, index) => {
    const place = list.at(index);
    if (typeof check !== "object" || Array.isArray(check)) {
      return { run: readCommand(check, place), env: {}, expect: "pass" };
    }
    return {
      run: readCommand(check.run, place.at("run")),
      env: readEnv(check.env, place.at("env")),
      expect: check.expect ?? "pass",
      ...(check.missingCode && { missingCode: true }),
      timeoutMs: check.timeout,
      when: check.when?.toString(),
    };
  });
}
