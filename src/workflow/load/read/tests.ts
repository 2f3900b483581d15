import type * as z from "zod";
import type { TestTerms } from "../../../journal/events/proof.ts";
import type { JobPhase } from "../../model.ts";
import type { jobSettingsSchema, testSettingsSchema } from "../schema.ts";
import type { YamlPosition } from "../yaml-position.ts";
import { readCommand } from "./reading.ts";

type Settings = Omit<z.output<typeof testSettingsSchema>, "run" | "prove">;

/** The keys that a job and the configuration write alike. One that is not given is left out. */
export function readTestSettings({
  timeout,
  report,
  files,
  known,
  onLook,
}: Settings): Partial<Omit<TestTerms, "run" | "prove">> {
  return {
    ...(timeout !== undefined && { timeoutMs: timeout }),
    ...(report !== undefined && { report: [report].flat() }),
    ...(files !== undefined && { files: [files].flat() }),
    ...(known !== undefined && { known: [known].flat() }),
    ...(onLook !== undefined && { onLook }),
  };
}

export function readTests(
  tests: z.output<typeof jobSettingsSchema>["tests"],
  place: YamlPosition,
): JobPhase["tests"] {
  if (tests === undefined || typeof tests === "boolean") return tests ? {} : undefined;
  if (typeof tests === "string" || Array.isArray(tests)) return { run: readCommand(tests, place) };
  const { run, prove, when } = tests;
  return {
    ...readTestSettings(tests),
    run: run === undefined ? undefined : readCommand(run, place.at("run")),
    prove: prove?.toString(),
    when: when?.toString(),
  };
}
