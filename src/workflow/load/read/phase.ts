import type * as z from "zod";
import type { GroupPhase, Json, Phase } from "../../model.ts";
import { isMap } from "../../values/value.ts";
import { conform } from "../conform.ts";
import { commonSchema, phaseSchemas } from "../schema.ts";
import type { YamlPosition } from "../yaml-position.ts";
import { type JobKeys, readJob } from "./job.ts";
import { kindOf, misplaced } from "./kind.ts";
import { translate } from "./original-format.ts";
import { listOf, type Origin, readCommand, readEnv, type Reading, readWords } from "./reading.ts";
import { findScript } from "./script.ts";
import { readTests } from "./tests.ts";

export interface Defaults extends JobKeys {
  written: Record<string, unknown>;
}

/** Reads a list of phases. A faulty one is reported and still stands in its place, to keep its name. */
export function readPhases(
  values: unknown[] | undefined,
  place: YamlPosition,
  defaults: Defaults,
  reading: Reading,
): Phase[] {
  return (values ?? []).flatMap((value, index) => {
    if (isMap(value)) return [readPhase(value, place.at(index), defaults, reading)];
    place.at(index).error("a phase is a map with a name and one of the keys that give it a kind");
    return [];
  });
}

function readPhase(
  written: Record<string, unknown>,
  place: YamlPosition,
  defaults: Defaults,
  reading: Reading,
): Phase {
  const translated = translate(written, place, reading.executors, defaults.written);
  const { keys } = translated;
  const kind = kindOf(keys, place);
  const read = <S extends z.ZodObject>(schema: S): Partial<z.output<S>> =>
    conform(schema, keys, place, (key) => kind && misplaced(key, kind));
  // A job reads its own timeout, which may be a template.
  const shared = Object.fromEntries(
    Object.entries(keys).filter(
      ([key]) => Object.hasOwn(commonSchema.shape, key) && !(kind === "job" && key === "timeout"),
    ),
  );
  const valid = conform(commonSchema, shared, place);
  const common = {
    name: valid.name ?? "",
    when: valid.when?.toString(),
    timeoutMs: valid.timeout,
    continueOnFailure: valid.continueOnFailure ?? false,
    humanConfirm: valid.humanConfirm ?? false,
  };

  let origin: Origin = { at: (key) => place.at(key) };
  const standIn = (): Phase => {
    origin.opaque = true;
    return { ...common, kind: "command", command: { shell: "" }, env: {} };
  };
  const build = (): Phase => {
    switch (kind) {
      case undefined:
        return standIn();
      case "job": {
        const result = readJob({ valid: read(phaseSchemas.job), translated, place }, defaults, reading);
        origin = result.origin;
        return { ...common, ...result.job };
      }
      case "command": {
        const { command, env, stdin } = read(phaseSchemas.command);
        return {
          ...common,
          kind,
          command: readCommand(command, place.at("command")),
          env: readEnv(env, place.at("env")),
          stdin: stdin === undefined ? undefined : place.at("stdin").spelling(stdin),
        };
      }
      case "script": {
        const { script, args, env, with: input = {} } = read(phaseSchemas.script);
        return {
          ...common,
          kind,
          script: script === undefined ? "" : findScript(script, place.at("script"), reading),
          args: readWords(args, place.at("args")),
          with: input as Record<string, Json>,
          env: readEnv(env, place.at("env")),
        };
      }
      case "ask":
        return { ...common, kind, question: read(phaseSchemas.ask).ask ?? "" };
      case "restore":
        return { ...common, kind, snapshot: read(phaseSchemas.restore).restore ?? "" };
      case "commit":
        return { ...common, kind, message: read(phaseSchemas.commit).commit ?? "" };
      case "group": {
        const group = read(phaseSchemas.group);
        const phases = readPhases(group.phases, place.at("phases"), defaults, reading);
        return { ...common, kind, phases, ...readControl(group, keys, place) };
      }
      case "use": {
        const { use, write, with: given = {} } = read(phaseSchemas.use);
        const workflow = use === undefined ? undefined : reading.use(use, place.at("use"));
        if (!workflow) return standIn();
        const bound = write === undefined ? undefined : listOf(write);
        return { ...common, kind, workflow, with: given as Record<string, Json>, write: bound };
      }
    }
  };
  const phase = build();
  reading.origins.set(phase, origin);
  return phase;
}

function readControl(
  { write, repeat, forEach, parallel, land }: Partial<z.output<typeof phaseSchemas.group>>,
  written: Record<string, unknown>,
  place: YamlPosition,
): Pick<GroupPhase, "write" | "repeat" | "forEach" | "parallel" | "land"> {
  if (written.repeat && written.forEach) {
    place.at("forEach").key.error("a group has repeat or forEach, not both; put one group inside another");
  }
  if (land && (!written.parallel || written.repeat)) {
    place.at("land").key.error("land is for a group with parallel, and without repeat");
  }
  const landing = land === true ? {} : land || undefined;
  // A faulty loop stays a loop, or each use of `round` or `item` would be another error.
  const loop = repeat ?? (written.repeat ? { max: 1 } : undefined);
  const items = forEach ?? (written.forEach ? "null" : undefined);
  return {
    write: write === undefined ? undefined : listOf(write),
    repeat: loop && {
      max: loop.max,
      while: loop.while?.toString(),
      until: loop.until?.toString(),
      exhausted: loop.exhausted ?? "fail",
    },
    forEach: Array.isArray(items) ? JSON.stringify(items) : items,
    parallel: parallel === false ? undefined : parallel,
    land: landing && {
      id: landing.id,
      title: landing.title,
      after: listOf(landing.after ?? []),
      tests: readTests(landing.tests, place.at("land").at("tests")),
    },
  };
}
