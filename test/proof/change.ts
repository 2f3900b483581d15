// A project with a change in it, and its proof through the binary.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { createProject } from "../support/project.ts";

/** `files` are committed on main. */
export function changedProject(files, options = {}) {
  const project = createProject(files, options);

  /** Writes files. A null deletes one. */
  function edit(changes) {
    for (const [path, content] of Object.entries(changes)) {
      if (content === null) rmSync(join(project.root, path), { recursive: true });
      else project.write({ [path]: content });
    }
  }

  /** The report on the working files, with `exitCode`, `stderr`, each finding's code, and the runs that were made. */
  async function prove(args = [], execOptions = {}) {
    const { exitCode, stdout, stderr } = await project.verify(["--json", "--change", ...args], execOptions);
    if (stdout === "") throw new Error(`No report, and exit ${exitCode}: ${stderr}`);
    const proof = JSON.parse(stdout);
    const runs = [...stderr.matchAll(/^ {2}(before|after|old tests|new tests):.*(?<!\(remembered\))$/gm)];
    return {
      ...proof,
      exitCode,
      stderr,
      codes: proof.findings.map(({ code }) => code),
      runs: runs.map(([, name]) => name),
    };
  }

  /** Proves one change to the committed files, whatever was changed before. */
  function proveOnly(changes, args = [], execOptions = {}) {
    project.git("reset", "--quiet", "--hard");
    project.git("clean", "--quiet", "--force", "-d");
    edit(changes);
    return prove(args, execOptions);
  }

  return { ...project, edit, prove, proveOnly };
}
