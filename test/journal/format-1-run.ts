import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createProject, packageRoot } from "../support/project.ts";

export const fixtures = join(packageRoot, "fixtures/format-1");
export const receipt = JSON.parse(readFileSync(join(fixtures, "receipt.json"), "utf8"));

/** A project whose state folder holds a run that the first release stored. */
export function projectWithRun() {
  const project = createProject();
  cpSync(join(fixtures, "run"), join(project.env.HARNESS_HOME, "runs", receipt.run), { recursive: true });
  return project;
}
