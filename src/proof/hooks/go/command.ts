// The arguments of a `go test`.
import { env } from "../native/program.ts";

export interface GoCommand {
  wantsJson: boolean;
  isVerbose: boolean;
  /** The arguments of a `go list` for the same packages. */
  listing(format: string): string[];
  /** The same command with -json, no cached results and no early stop, for `packages` in place of its own. */
  reporting(packages: string[] | undefined): string[];
}

const BUILD_VALUES = "C mod modfile overlay tags compiler".split(" ");
const SWITCHES = new Set(
  `a n x v c h help json race msan asan cover work trimpath buildvcs linkshared modcacherw short failfast fullpath
  benchmem artifacts`.split(/\s+/),
);
const VALUES = new Set([
  ...BUILD_VALUES,
  ...`p o exec vet run skip count cpu parallel timeout shuffle list bench benchtime fuzz fuzztime fuzzminimizetime
  covermode coverpkg coverprofile asmflags buildmode gccgoflags gcflags ldflags installsuffix pgo pkgdir toolexec
  blockprofile blockprofilerate cpuprofile memprofile memprofilerate mutexprofile mutexprofilefraction outputdir
  trace`.split(/\s+/),
]);
const RUNS_NO_TESTS = ["c", "n", "h", "help", "list", "fuzz"];

const nameOf = (flag: string): string => flag.replace(/^--?(test\.)?|=.*/gs, "");

/** Nothing if it is another subcommand, or runs no tests. */
export function readCommand(args: readonly string[]): GoCommand | undefined {
  const start = args[0] === "-C" ? 2 : args[0]?.startsWith("-C=") ? 1 : 0;
  if (args[start] !== "test") return undefined;
  const flags: string[][] = [];
  const packages: string[] = [];
  let at = start + 1;
  // From the first flag that go does not know, no argument names a package.
  for (; at < args.length; at++) {
    const arg = args[at] ?? "";
    if (!arg.startsWith("-")) packages.push(arg);
    else if (!SWITCHES.has(nameOf(arg)) && !VALUES.has(nameOf(arg))) break;
    else flags.push(VALUES.has(nameOf(arg)) && !arg.includes("=") ? [arg, args[++at] ?? ""] : [arg]);
  }
  const rest = args.slice(at);
  const end = rest.findIndex((arg) => /^(--?args|--)$/.test(arg));
  const own = [
    ...(env.GOFLAGS?.split(" ") ?? []),
    ...flags.map(([flag = ""]) => flag),
    ...(end === -1 ? rest : rest.slice(0, end)),
  ];
  const has = (name: string): boolean => {
    const last = own.filter((flag) => flag.startsWith("-") && nameOf(flag) === name).pop();
    return last !== undefined && !last.endsWith("=false");
  };
  if (RUNS_NO_TESTS.some(has)) return undefined;

  const flagsThat = (fits: (name: string) => boolean): string[] =>
    flags.filter(([flag = ""]) => fits(nameOf(flag))).flat();
  const lead = args.slice(0, start);
  return {
    wantsJson: has("json"),
    isVerbose: has("v"),
    listing: (format) => [
      ...lead,
      "list",
      ...flagsThat((name) => [...BUILD_VALUES, "race"].includes(name)),
      "-e",
      "-f",
      format,
      ...packages,
    ],
    reporting: (chosen) => [
      ...lead,
      "test",
      ...flagsThat((name) => name !== "json"),
      "-json",
      ...(has("failfast") ? ["-failfast=false"] : []),
      ...(has("count") ? [] : ["-count=1"]),
      ...(chosen ?? packages),
      ...rest,
    ],
  };
}
