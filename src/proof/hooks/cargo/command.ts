// The arguments of a cargo command.
import { join } from "node:path";
import { env } from "../native/program.ts";

export interface CargoCommand {
  /** Those before `--`. */
  own: string[];
  /** `--`, and those after it. */
  forwarded: string[];
  builds: boolean;
  runsTests: boolean;
  isQuiet: boolean;
  /** Whether the command asks for JSON itself: from cargo, and from the test programs. */
  wantsMessages: boolean;
  wantsEvents: boolean;
}

const BUILDS_NOTHING = /^(|fmt|metadata|version|help|fetch|tree|locate-project|pkgid|update|new|init)$/;
const TAKES_VALUE = /^(--color|--config|-C|-Z|--explain)$/;
const QUIET = /^(-q|--quiet)$/;

/** The values of an option, whether they follow a space or `=`. */
export const valuesOf = (args: readonly string[], option: string): string[] =>
  args.flatMap((arg, at) =>
    args[at - 1] === option ? arg : arg.startsWith(`${option}=`) ? arg.slice(option.length + 1) : [],
  );

export const without = (args: readonly string[], option: string): string[] =>
  args.filter((arg, at) => arg !== option && args[at - 1] !== option && !arg.startsWith(`${option}=`));

/** A mix may have the dev-dependencies of one side and the lockfile of the other. */
const unlockedInMix = (arg: string): string[] =>
  !env.HK_PROOF_MIX ? [arg] : arg === "--locked" ? [] : [arg === "--frozen" ? "--offline" : arg];

export function readCommand(args: readonly string[]): CargoCommand {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const [own, forwarded] = [args.slice(0, end).flatMap(unlockedInMix), args.slice(end)];
  const name = own.find((arg, at) => !/^[-+]/.test(arg) && !TAKES_VALUE.test(own[at - 1] ?? "")) ?? "";
  return {
    own,
    forwarded,
    builds: !BUILDS_NOTHING.test(name),
    runsTests: /^(test|t)$/.test(name) && !args.some((arg) => /^(--no-run|--list|--help|-h)$/.test(arg)),
    isQuiet: args.some((arg) => QUIET.test(arg)),
    wantsMessages: valuesOf(own, "--message-format").some((format) => format.includes("json")),
    wantsEvents: valuesOf(forwarded, "--format").includes("json"),
  };
}

/** The same command, with every target run, named as it starts, and reported in JSON. */
export function reporting({ own, forwarded }: CargoCommand, hasOwnHarness: boolean): string[] {
  const runner = JSON.stringify(["/bin/sh", join(__dirname, "native/cargo-runner.sh")]);
  const [, ...forTests] = without(forwarded, "--format");
  const isUnstable = forTests.some((arg) => arg.startsWith("-Z"));
  return [
    ...["--message-format", "--color", "--config"]
      .reduce(without, own)
      .filter((arg) => !QUIET.test(arg) && arg !== "--no-fail-fast"),
    "--no-fail-fast",
    "--message-format=json",
    "--color=never",
    // Cargo drops those before the subcommand once there is one after it.
    ...valuesOf(own, "--config").map((value) => `--config=${value}`),
    "--config=term.quiet=false",
    ...(hasOwnHarness ? [`--config=target.'cfg(all())'.runner=${runner}`] : []),
    "--",
    ...(isUnstable ? [] : ["-Zunstable-options"]),
    "--format=json",
    ...forTests,
  ];
}
