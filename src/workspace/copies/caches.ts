// The caches that a confined program may write. Tools keep settings and installed programs beside their downloads.
// A change to those would outlast the job and run outside the sandbox, so they are left read-only.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { namesBelow } from "./mirror.ts";

/** Where package managers and compilers keep what they download and build, below the home folder. */
const CACHES = [
  "Library/Caches",
  ".yarn/berry",
  ".bun/install/cache",
  ".local/share/pnpm/store",
  "Library/pnpm/store",
  ".cargo/registry",
  ".cargo/git",
  "go/pkg",
  ".m2/repository",
  ".nuget/packages",
  ".pub-cache",
];

const CACHE_VARIABLES = ["PIP_CACHE_DIR", "UV_CACHE_DIR", "GOCACHE", "GOMODCACHE", "CARGO_TARGET_DIR"];

/** The rest of these folders holds settings, such as `gradle.properties` and the scripts in `init.d`. */
const GRADLE_PARTS =
  ".tmp android caches daemon jdks kotlin-profile native notifications workers wrapper".split(" ");
const IVY_PARTS = ["cache", "jars"];

/** What shells and editors load from the shared cache folder as they start, and the programs installed there. */
const PROGRAMS_IN_SHARED_CACHE = [
  ..."antidote direnv fish gitstatus nvim oh-my-posh oh-my-zsh p10k-* prezto zsh".split(" "),
  "node/corepack/v1/*/*",
  "pre-commit/repo*",
];

const PROGRAMS_IN_HOME = [
  ".gradle/wrapper/dists/*/*/*/init.d",
  ".pub-cache/bin",
  ".pub-cache/global_packages",
];

export interface PackageCaches {
  caches: string[];
  /** What lies in them and stays read-only. */
  programs: string[];
  /** A confined program could not make these for itself. */
  toMake: string[];
}

export function packageCaches(): PackageCaches {
  const inHome = (path: string): string => join(homedir(), path);
  const named = (variable: string): string[] => [process.env[variable] ?? ""].filter(isAbsolute);
  const partsOf = (folder: string, parts: string[]): string[] =>
    existsSync(folder) ? parts.map((part) => join(folder, part)) : [];

  const shared = [inHome(".cache"), ...named("XDG_CACHE_HOME")];
  const npm = [inHome(".npm"), ...named("npm_config_cache")];
  const toMake = [
    inHome(".cache"),
    inHome(".npm"),
    ...partsOf(inHome(".gradle"), GRADLE_PARTS),
    ...partsOf(inHome(".ivy2"), IVY_PARTS),
  ];
  return {
    toMake,
    caches: [
      ...toMake,
      ...shared,
      ...npm,
      ...[...CACHES, ".ivy2/.sbt.ivy.lock"].map(inHome),
      ...CACHE_VARIABLES.flatMap(named),
    ],
    programs: [
      ...shared.flatMap((folder) => matching(folder, PROGRAMS_IN_SHARED_CACHE)),
      ...npm.flatMap((folder) => matching(folder, ["_npx/*/node_modules"])),
      ...matching(homedir(), PROGRAMS_IN_HOME),
    ],
  };
}

/** The paths below `top` that the patterns name. Any name in a pattern may end in `*`. */
function matching(top: string, patterns: string[]): string[] {
  const namesIn = (folder: string, name: string): string[] =>
    name.endsWith("*") ? namesBelow(folder, ".").filter((it) => it.startsWith(name.slice(0, -1))) : [name];
  const descend = (folders: string[], name: string): string[] =>
    folders.flatMap((folder) => namesIn(folder, name).map((it) => join(folder, it)));
  return patterns.flatMap((pattern) => pattern.split("/").reduce(descend, [top]));
}
