// Paths that lead into one folder, made to lead into its copy. Without this a copy would run the user's code.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Variables } from "../../process/environment.ts";

/** Rewrites each path in a text. */
export type Relocate = (text: string) => string;

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** A path at or below one of `from` comes to lead to `to`, unless it is at or below one of `except`. */
export function relocator(from: readonly string[], to: string, except: readonly string[] = []): Relocate {
  const folders = [...from, ...except, to].toSorted((a, b) => b.length - a.length).map(escaped);
  // `/a/b` is not the start of `/a/b.old`, nor the end of `/x/a/b`. A sentence may end after it.
  const pattern = new RegExp(
    `(?<![\\w.~@-])(?:${folders.join("|")})(?![\\w-]|\\.\\w)(?=(/[\\w.-]*\\w)?)`,
    "g",
  );
  // In a project at `/app`, the words `GET /app/login` name no file.
  const isPath = (folder: string, next = ""): boolean =>
    folder.lastIndexOf("/") > 0 || existsSync(folder + next);
  return (text) =>
    text.replace(pattern, (folder, next?: string) =>
      from.includes(folder) && isPath(folder, next) ? to : folder,
    );
}

/** The files in which installers write where the project is: scripts, and the records of editable installs. */
const NAMES_ITS_PLACE =
  /(^|\/)(\.?bin\/[^/]+|pyvenv\.cfg|direct_url\.json|\.modules\.yaml|\.pnpm-workspace-state[^/]*|[^/]+\.(pth|egg-link)|site-packages\/_[^/]*editable[^/]*)$/;
const LONGEST_SCRIPT = 1024 * 1024;

export const mayNameItsPlace = (path: string, size: number): boolean =>
  size <= LONGEST_SCRIPT && NAMES_ITS_PLACE.test(path);

/** Variables that choose which code and programs run. An activated virtual environment sets some of them. */
const CHOOSES_CODE =
  /PATH$|^(VIRTUAL_ENV|CONDA_PREFIX|UV_PROJECT_ENVIRONMENT|GEM_HOME|BUNDLE_GEMFILE|CARGO_TARGET_DIR|NODE_OPTIONS|INIT_CWD)$/;

/** The changes to this process's environment for a program that runs in the copy at `root`. */
export function relocatedVariables(root: string, relocate: Relocate): Variables {
  const entries = Object.entries(process.env).filter(([name]) => CHOOSES_CODE.test(name));
  const variables = Object.fromEntries(entries.map(([name, value = ""]) => [name, relocate(value)]));
  const sources = pythonSources(root);
  if (sources) variables.PYTHONPATH = [variables.PYTHONPATH, sources].filter(Boolean).join(delimiter);
  return variables;
}

/** An editable install in an environment outside the project cannot be mended, so the copy's code is put before it. */
function pythonSources(root: string): string | undefined {
  const has = (path: string): boolean => existsSync(join(root, path));
  if (!["pyproject.toml", "setup.py"].some(has)) return undefined;
  return has("src") ? join(root, "src") : root;
}
