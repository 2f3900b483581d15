import { Command, Option } from "commander";
import manifest from "../../../package.json" with { type: "json" };

export interface Options {
  inputs: string[];
  workspace?: string;
  format: "text" | "json" | "github" | "markdown";
  output?: string;
  last?: boolean;
  before?: string;
  rev?: string;
  staged?: boolean;
  all?: boolean;
  fix?: boolean;
  installHook?: boolean;
  stopHook?: boolean;
  requireBlock?: boolean;
  /** The base, or true for HEAD. */
  change?: string | true;
  test?: string;
  report?: string[];
  prove?: boolean;
  timeout?: string;
}

const EPILOGUE = `
Examples:
  harness-verify --change main              prove a branch, test by test
  harness-verify review.md                  check a document's blocks and citations
  claude -p "..." | harness-verify --last   check an agent's answer
  harness-verify --all --fix                mend every citation that has moved

Exit status: 0 every claim holds; 1 one is false, or an input has none; 2 wrong usage or unreadable input.
With --change: 0 holds; 1 fails; 3 needs a look; 2 wrong usage or no way to run the tests.`;

export function verifyProgram(): Command {
  const checking = ["staged", "all", "fix", "rev", "before", "last", "input", "output", "json"];
  return new Command("harness-verify")
    .description(
      "Prove a change by its tests, or check that result blocks and citations quote their files truly.",
    )
    .argument("[input...]", 'files, globs, or "-" for standard input (the default)')
    .option(
      "--workspace <dir>",
      "where cited paths start (default: this folder; with --staged, --all, --rev or --change, the repository's root)",
    )
    .addOption(
      new Option("--format <format>", "the form of the report").choices([
        "text",
        "json",
        "github",
        "markdown",
      ]),
    )
    .addOption(new Option("--json", "short for --format json").conflicts("format"))
    .option("--output <file>", "write the report to a file")
    .option("--input <file>", "the same as <file> --json")
    .option("--last", "check only the last block of each input")
    .option("--before <rev>", 'the commit at which facts with "at": "before" are read')
    .addOption(
      new Option(
        "--rev <rev>",
        "read cited files at this commit; with --change, prove this commit",
      ).conflicts("staged"),
    )
    .option("--staged", "check what is about to be committed, and the citations it breaks")
    .option("--all", "check every tracked document")
    .option("--fix", "rewrite the citations that have a correction")
    .addOption(new Option("--install-hook", "add the pre-commit hook to this repository").conflicts(checking))
    .addOption(
      new Option("--stop-hook", "act as a Stop hook of claude or codex").conflicts([
        ...checking.filter((name) => name !== "before"),
        "installHook",
        "format",
      ]),
    )
    .option("--require-block", "with --stop-hook, also send back an answer that has no block")
    .addOption(
      new Option(
        "--change [base]",
        "run the tests to prove the change since HEAD, or since the branch left base",
      ).conflicts(["staged", "all", "fix", "before", "last", "input", "installHook", "stopHook"]),
    )
    .option(
      "--test <command>",
      "with --change, the test command (default: from the configuration or the project)",
    )
    .option(
      "--report <glob>",
      "with --change, the JUnit XML or TAP files that the command writes",
      (glob, earlier: string[] | undefined) => [...(earlier ?? []), glob],
    )
    .option("--prove", "with --change, fail unless some test needs the change")
    .option("--timeout <duration>", "with --change, the longest that one run of the tests may take")
    .version(manifest.version)
    .addHelpText("after", EPILOGUE)
    .exitOverride();
}

/** Throws commander's error after it has printed the help, the version or what is wrong. */
export function parseOptions(argv: string[]): Options {
  const command = verifyProgram().parse(argv);
  const { input, json, format, ...flags } = command.opts<
    Partial<Options> & { input?: string; json?: boolean }
  >();
  const inputs = input === undefined ? command.args : [input, ...command.args];
  if (flags.requireBlock && !flags.stopHook) command.error("error: --require-block goes with --stop-hook");
  if (flags.stopHook && inputs.length > 0) command.error("error: --stop-hook reads standard input only");
  if (flags.change !== undefined) {
    if (inputs.length > 0) command.error("error: --change takes one base, and no input");
    return { ...flags, inputs, format: format ?? (json ? "json" : "text") };
  }
  const stray = (["test", "report", "prove", "timeout"] as const).find((name) => flags[name] !== undefined);
  if (stray) command.error(`error: --${stray} goes with --change`);
  if (format === "markdown") command.error("error: --format markdown goes with --change");
  const findsItsOwn = flags.staged ?? flags.all ?? flags.installHook;
  if (findsItsOwn && inputs.length > 0) {
    command.error(
      "error: --staged, --all and --install-hook take no input; set verify.include to choose documents",
    );
  }
  if (!findsItsOwn && inputs.length === 0) {
    if (process.stdin.isTTY) command.help({ error: true });
    inputs.push("-");
  }
  if (flags.fix && inputs.includes("-")) {
    command.error("error: --fix needs a file; it cannot rewrite standard input");
  }
  return { ...flags, inputs, format: format ?? (json || input !== undefined ? "json" : "text") };
}
