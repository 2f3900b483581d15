// Moves fixtures/format-1/stored to a scratch folder. It spells out the layout of format 1, and takes none from src/.
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createProject, packageRoot } from "./project.ts";

export const stored = join(packageRoot, "fixtures/format-1/stored");

const PLACEHOLDER = "/nonexistent";
/** Git tracks no empty folder. */
const EMPTY_FOLDERS = ["objects/info", "objects/pack", "refs/heads", "refs/tags", "sessions"];

const shortHash = (text) => createHash("sha256").update(text).digest("hex").slice(0, 24);
const read = (file) => readFileSync(file, "utf8");

/** A project in the stored workspace `name`, whose state folder holds the runs of all the workspaces. */
export function storedProject(name) {
  const project = createProject({}, { git: false, name: join("workspaces", name) });
  for (const part of ["state", "workflows", join("workspaces", name)]) {
    cpSync(join(stored, part), join(project.scratch, part), { recursive: true });
  }
  project.git("init", "--quiet", "--template=", "--initial-branch=main");
  project.git("fetch", "--quiet", "--update-head-ok", join(stored, "repository.bundle"), "main:main");
  project.git("reset", "--quiet");
  relocate(project.env.HARNESS_HOME, project.scratch);
  return project;
}

function relocate(state, scratch) {
  const relocated = (file) => read(file).replaceAll(PLACEHOLDER, scratch);
  const newNames = new Map<string, string>();

  for (const workspace of readdirSync(join(state, "snapshots"))) {
    const hash = shortHash(join(scratch, "workspaces", workspace));
    const store = join(state, "snapshots", hash);
    renameSync(join(state, "snapshots", workspace), store);
    renameSync(join(store, "checkouts", workspace), join(store, "checkouts", hash));
    for (const folder of EMPTY_FOLDERS) mkdirSync(join(store, folder), { recursive: true });

    const alternates = join(store, "borrowed/info/alternates");
    writeFileSync(alternates, relocated(alternates));

    // These are named by their content, which has paths in it.
    for (const name of readdirSync(join(store, "guarded"))) {
      const text = relocated(join(store, "guarded", name));
      rmSync(join(store, "guarded", name));
      writeFileSync(join(store, "guarded", shortHash(text)), text);
      newNames.set(name, shortHash(text));
    }
  }

  for (const run of readdirSync(join(state, "runs"))) {
    const journal = join(state, "runs", run, "journal.jsonl");
    const text = relocated(journal).replaceAll(/(?<="manifest":")\w+/g, (name) => newNames.get(name));
    writeFileSync(journal, text);
  }
}
