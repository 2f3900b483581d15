import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { gitText, records } from "../../process/git.ts";
import { limits } from "../limits.ts";
import { discovering, repositoryOf } from "./discovery.ts";
import { type FileRead, type Files, isOutside } from "./files.ts";

/** The files in a folder as they are now. It need not be a repository. */
export function diskFiles(folder: string): Files {
  const root = resolve(folder);
  return {
    root,
    *read(paths) {
      const realRoot = realpathSync.native(root);
      for (const path of paths) yield readFile(realRoot, path);
    },
    list: () => (repositoryOf(root) === undefined ? walk(root) : listRepository(root)),
    ignored: (paths) => ignoredFiles(root, paths),
  };
}

function readFile(realRoot: string, path: string): FileRead {
  if (isOutside(path)) return { path, refusal: "outside" };
  try {
    const spelled = `${realRoot}/${path}`;
    const real = realpathSync.native(spelled);
    const target = real === spelled ? path : relative(realRoot, real).replaceAll("\\", "/");
    if (isOutside(target)) return { path, refusal: "outside" };
    // Opening a pipe would wait for a writer, so the kind is looked at first.
    const stats = statSync(real);
    if (!stats.isFile()) return { path, refusal: stats.isDirectory() ? "folder" : "special" };
    if (stats.size > limits.fileBytes) return { path, refusal: "large" };
    return { path, target, bytes: readFileSync(real) };
  } catch (error) {
    const { code = "" } = error as NodeJS.ErrnoException;
    const missing = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG"].includes(code);
    return { path, refusal: missing ? "missing" : "denied" };
  }
}

async function listRepository(folder: string): Promise<string[]> {
  const list = async (...flags: string[]): Promise<string[]> =>
    records(await gitText(discovering(folder), ["ls-files", "-z", ...flags]));
  const [tracked, untracked] = await Promise.all([list("--stage"), list("--others", "--exclude-standard")]);
  const paths = new Set<string>();
  const add = async (path: string, isRepository: boolean): Promise<void> => {
    if (!isRepository) paths.add(path);
    else if (existsSync(join(folder, path, ".git"))) {
      for (const inner of await listRepository(join(folder, path))) paths.add(`${path}/${inner}`);
    }
  };
  for (const line of tracked) await add(line.slice(line.indexOf("\t") + 1), line.startsWith("160000"));
  for (const path of untracked) await add(path.replace(/\/$/, ""), path.endsWith("/"));
  return [...paths];
}

async function walk(cwd: string): Promise<string[]> {
  const { default: glob } = await import("fast-glob");
  return glob("**", {
    cwd,
    dot: true,
    ignore: ["**/.git"],
    followSymbolicLinks: false,
    suppressErrors: true,
  });
}

async function ignoredFiles(root: string, paths: readonly string[]): Promise<Set<string>> {
  const realRoot = realpathSync.native(root);
  const byRepository = new Map<string, string[]>();
  for (const path of paths) {
    const repository = repositoryOf(dirname(join(realRoot, path)));
    if (repository === undefined) continue;
    if (!byRepository.has(repository)) byRepository.set(repository, []);
    byRepository.get(repository)?.push(path);
  }

  const ignored = new Set<string>();
  for (const [repository, inside] of byRepository) {
    const input = inside.map((path) => `${join(realRoot, path)}\0`).join("");
    const found = await gitText(discovering(repository), ["check-ignore", "-z", "--stdin"], {
      input,
      accept: [1],
      // When git cannot say, no file is taken to be safe to show.
    }).catch(() => input);
    for (const path of records(found)) ignored.add(relative(realRoot, path).replaceAll("\\", "/"));
  }
  return ignored;
}
