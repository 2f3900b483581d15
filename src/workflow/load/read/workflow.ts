import { basename, extname } from "node:path";
import type { Input, Json, Workflow } from "../../model.ts";
import { isMap } from "../../values/value.ts";
import { conform } from "../conform.ts";
import { convertInput } from "../inputs.ts";
import { executorMistake, headSchema, inputSchema, jobSettingsSchema, phaseSchemas } from "../schema.ts";
import type { YamlPosition } from "../yaml-position.ts";
import { translate } from "./original-format.ts";
import { type Defaults, readPhases } from "./phase.ts";
import type { Reading } from "./reading.ts";

/** One file's YAML as a workflow, with every fault of form reported. References are checked afterwards. */
export function readWorkflow(value: Json, place: YamlPosition, outer: Reading): Workflow | undefined {
  if (!isMap(value)) {
    place.error(
      `${value === null ? "this file is empty; " : ""}a workflow is a map with a list of phases under "phases"`,
    );
    return undefined;
  }
  const head = conform(headSchema, value, place, (key) =>
    Object.hasOwn(jobSettingsSchema.shape, key)
      ? `${key} is a job's key; put it on a job or under defaults`
      : undefined,
  );
  if (head.workflow && head.name) place.at("name").key.error("workflow and name mean the same; keep one");

  const executors = head.executors ?? {};
  for (const [name, settings] of Object.entries(executors)) {
    const mistake = executorMistake(name, settings, outer.executors.includes(name));
    if (mistake) place.at("executors").at(name).key.error(mistake);
  }
  // Faulty settings leave the names declared.
  const declared = isMap(value.executors) ? Object.keys(value.executors) : [];
  const reading = { ...outer, executors: [...outer.executors, ...declared] };

  const defaults = readDefaults(head.defaults ?? {}, place.at("defaults"), reading);
  const inputs = Object.entries(head.inputs ?? {});
  return {
    name: head.workflow ?? head.name ?? basename(reading.file, extname(reading.file)),
    description: head.description,
    file: reading.file,
    inputs: Object.fromEntries(
      inputs.map(([name, input]) => [name, readInput(name, input, place.at("inputs").at(name))]),
    ),
    executors: { ...Object.fromEntries(declared.map((name) => [name, {}])), ...executors },
    budget: { usd: head.budget?.usd, tokens: head.budget?.tokens, timeMs: head.budget?.time },
    autoResume: head.autoResume,
    phases: readPhases(head.phases, place.at("phases"), defaults, reading),
  };
}

function readDefaults(written: Record<string, unknown>, place: YamlPosition, reading: Reading): Defaults {
  const translated = translate(written, place, reading.executors);
  const valid = conform(jobSettingsSchema, translated.keys, place, (key) =>
    Object.hasOwn(phaseSchemas.job.shape, key)
      ? `${key} belongs to one phase, and cannot be a default`
      : undefined,
  );
  return { written, translated, valid, place };
}

function readInput(name: string, written: unknown, place: YamlPosition): Input {
  if (!/^[a-z_][\w-]*$/i.test(name)) {
    place.key.error("an input's name is a letter, then letters, digits, _ and -");
  }
  if (written === null) return { type: "string" };
  if (!isMap(written)) {
    place.error(`an input is a map; for a default, write ${name}: { default: … }`);
    return { type: "string", default: null };
  }
  const { type = "string", description } = conform(inputSchema, written, place);
  const given = written.default as Json | undefined;
  if (given === undefined) return { type, description };

  const at = place.at("default");
  if (written.type === undefined && Array.isArray(given)) {
    at.error("this default is a list, so add type: list");
  }
  const converted = convertInput(
    type,
    type === "string" && typeof given !== "object" ? at.spelling(given) : given,
  );
  if ("problem" in converted) at.error(`the default of ${name} ${converted.problem}`);
  return { type, description, default: "value" in converted ? converted.value : null };
}
