// Fills a phase's templates in.
import { type Job, JOB_DEFAULTS } from "../../job/job.ts";
import { createTextMask } from "../../verify/secrets/mask.ts";
import { parseDuration } from "../load/duration.ts";
import type { JobPhase } from "../model.ts";
import { isComputed, renderText, renderValue } from "../values/template.ts";
import { type Names, Unknown, ValueError } from "../values/value.ts";
import { holdsTrue } from "./conditions.ts";
import type { Frame } from "./frame.ts";
import { renderCommand, renderEnv, renderList, renderOptional, renderWords, renderWrite } from "./render.ts";
import type { LeafPhase, Site, Step } from "./stage.ts";

/** For a job that names no executor. One with a model keeps to the default, whose model that is. */
async function defaultExecutors(phase: JobPhase, { names, settings }: Frame): Promise<string[]> {
  const author = await renderOptional(phase.unlike, names);
  const hasModel = (settings.overrides.model ?? phase.model) !== undefined;
  const vendors = author === undefined || hasModel ? [] : settings.vendors();
  const others = vendors.includes(author ?? "") ? vendors.filter((name) => name !== author) : [];
  return [...new Set([...others, ...settings.executor.split(",")])];
}

/** A reviewer that the user named wins over --executor, which would have the author review its own work. */
const choosesReviewer = ({ unlike, executor }: JobPhase, named: string[], { settings }: Frame): boolean =>
  unlike !== undefined &&
  named.length > 0 &&
  executor.every(isComputed) &&
  !settings.confine &&
  !settings.overrides.onlyExecutor;

async function renderTimeout({ timeout, timeoutMs }: JobPhase, names: Names): Promise<number> {
  const text = await renderOptional(timeout, names);
  if (text === undefined || Unknown.marks(text)) return timeoutMs ?? JOB_DEFAULTS.timeoutMs;
  const ms = parseDuration(text);
  if (ms !== undefined) return ms;
  throw new ValueError(
    `timeout must be a duration with a unit, such as 45m, and is ${JSON.stringify(text)}.`,
  );
}

async function renderEvidence({ evidence }: JobPhase, names: Names): Promise<Job["evidence"]> {
  const { absent, ...rest } = evidence;
  const cite = await renderWords(evidence.cite, names);
  if (!absent) return { ...rest, cite };
  const [texts, places] = [await renderWords(absent.text, names), await renderWords(absent.in, names)];
  if (texts.length === 0 || places.length === 0) {
    throw new ValueError("evidence.absent has no text or no file, so it could never fail.");
  }
  return { ...rest, cite, absent: texts.map((text) => ({ text, in: places })) };
}

export async function renderTests(
  { tests }: Pick<JobPhase, "tests">,
  { names, settings }: Frame,
): Promise<Job["tests"]> {
  if (!tests || (tests.when !== undefined && (await holdsTrue(tests.when, names)) === false)) {
    return undefined;
  }
  const { run: source, prove, when: _when, files: globs = [], ...own } = tests;
  const files = await renderWords(globs, names);
  const { defaults, findCommand } = settings.tests;
  const run = source ? await renderCommand(source, names) : (defaults.run ?? (await findCommand()));
  if (run === undefined) {
    throw new ValueError(
      "No test command was found. Give one with --test, or as `tests` in the job or the configuration.",
    );
  }
  return {
    ...defaults,
    ...own,
    run,
    ...(files.length > 0 && { files }),
    ...(prove !== undefined && { prove: (await holdsTrue(prove, names)) !== false }),
  };
}

async function resolveJob(key: string, phase: JobPhase, frame: Frame, site: Site): Promise<Job> {
  const { names, settings, bounds } = frame;
  const { overrides } = settings;
  const mask = createTextMask(process.env);
  const named = await renderWords(phase.executor, names);
  const wanted = overrides.executor?.split(",");
  const forced = choosesReviewer(phase, named, frame) ? undefined : wanted;
  const executors = forced ?? (named.length > 0 ? named : await defaultExecutors(phase, frame));
  // --model is meant for the executor that --executor names first.
  const forcedModel = (wanted ?? executors)[0] === executors[0] ? overrides.model : undefined;
  const modelApplies = named.length === 0 || named[0] === executors[0];

  const checks: Job["checks"] = [];
  for (const { when, ...check } of phase.checks) {
    if (when !== undefined && (await holdsTrue(when, names)) === false) continue;
    checks.push({
      ...check,
      run: await renderCommand(check.run, names),
      env: await renderEnv(check.env, names),
    });
  }
  return {
    key,
    prompt: await renderText(phase.prompt, names, mask),
    executors,
    model: forcedModel ?? (modelApplies ? await renderOptional(phase.model, names) : undefined),
    system: (await renderText(phase.system ?? "", names, mask)) || undefined,
    maxTurns: phase.maxTurns,
    contextFiles: await renderWords(phase.contextFiles, names),
    constraints: await renderWords(phase.constraints, names),
    scope: { write: await renderWrite(phase.write, frame, site), bounds, protect: settings.protect },
    allow: phase.allow,
    network: phase.network,
    inPlace: overrides.inPlace || phase.inPlace,
    checks,
    tests: await renderTests(phase, frame),
    evidence: await renderEvidence(phase, names),
    base: await renderOptional(phase.base, names),
    output: phase.output,
    verify: overrides.verify ?? phase.verify,
    retries: phase.retries,
    timeoutMs: await renderTimeout(phase, names),
    stallMs: phase.stallMs,
    mcp: phase.mcp,
    serve: phase.serve && {
      command: await renderCommand(phase.serve.command, names),
      url: await renderText(phase.serve.url, names),
    },
    settings: phase.settings,
  };
}

export async function resolveStep(key: string, phase: LeafPhase, frame: Frame, site: Site): Promise<Step> {
  const { names } = frame;
  switch (phase.kind) {
    case "job": {
      const job = await resolveJob(key, phase, frame, site);
      return { kind: "job", job: frame.settings.confine?.(job) ?? job };
    }
    case "command": {
      const [command, env] = [await renderCommand(phase.command, names), await renderEnv(phase.env, names)];
      return { kind: "command", command, env, stdin: await renderOptional(phase.stdin, names) };
    }
    case "script": {
      const [args, env] = [await renderList(phase.args, names), await renderEnv(phase.env, names)];
      return { kind: "script", script: phase.script, args, env, input: await renderValue(phase.with, names) };
    }
    case "ask":
      return { kind: "ask", question: await renderText(phase.question, names) };
    case "restore":
      return { kind: "restore", snapshot: (await renderText(phase.snapshot, names)).trim() };
    case "commit":
      return { kind: "commit", message: await renderText(phase.message, names) };
  }
}
