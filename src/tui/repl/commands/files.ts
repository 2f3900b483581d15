// The commands about what has become of the files.
import { join } from "node:path";
import type { Line } from "../../../journal/words/line.ts";
import { trueClaimLine } from "../../../journal/words/claim-words.ts";
import { packageRoot } from "../../../paths/package-root.ts";
import { runProcess } from "../../../process/run.ts";
import { recheck } from "../../../runtime/chat/recheck.ts";
import { diffOfRun } from "../../../runtime/records/diff.ts";
import { findRun } from "../../../runtime/records/find-run.ts";
import { count } from "../../../text/format.ts";
import { printable } from "../../../text/text.ts";
import { UsageError } from "../../../text/usage-error.ts";
import { citedPlace } from "../../../verify/report/feedback.ts";
import { colourDiff } from "../../diff.ts";
import type { Repl, Result } from "../repl.ts";
import type { Command } from "./command.ts";

async function verifyDocuments(repl: Repl, args: string[], signal: AbortSignal): Promise<Result> {
  const command = [process.execPath, join(packageRoot(), "bin/harness-verify.js"), ...args];
  const { code, output } = await runProcess({ command, cwd: repl.state.root, signal });
  if (code === 2) throw new UsageError(output);
  repl.printer.show(printable(output));
  return code === 0 ? "accepted" : "failed";
}

async function verifyAgain(repl: Repl): Promise<Result> {
  const checks = await recheck(repl.state.root, repl.state.facts());
  if (checks.length === 0) {
    throw new UsageError("No fact has been stated yet. /verify FILE checks a document.");
  }
  const lines = checks.map((check): Line =>
    check.status === "PASS"
      ? trueClaimLine(check.fact)
      : { tone: "bad", text: printable(`${citedPlace(check.fact)} ${check.code}: ${check.error}`) },
  );
  const holding = lines.filter(({ tone }) => tone === "good").length;
  repl.printer.lines(lines);
  repl.printer.say(`Still true: ${holding} of ${count(checks.length, "fact")}.`);
  return holding === checks.length ? "accepted" : "failed";
}

export const fileCommands: Command[] = [
  {
    name: "verify",
    usage: "[FILE]...",
    summary: "check the facts so far again, or a document's",
    grammar: { names: Infinity, switches: ["--all", "--staged", "--fix"] },
    run(repl, { names, options }, signal) {
      const files = names.map((name) => name.replace(/^@/, ""));
      const flags = Object.keys(options);
      return files.length + flags.length > 0
        ? verifyDocuments(repl, [...flags, "--", ...files], signal)
        : verifyAgain(repl);
    },
  },
  {
    name: "diff",
    usage: "[RUN]",
    summary: "show what has been changed from here",
    grammar: { names: 1 },
    async run(repl, { names: [run] }) {
      const { state, surface } = repl;
      const patch = await (run === undefined ? state.diff() : diffOfRun(findRun(run, state.root), {}));
      if (patch === "") repl.printer.say("No changes.");
      else repl.printer.note(colourDiff(patch, surface.paint));
    },
  },
  {
    name: "undo",
    usage: "[RUN]",
    summary: "take back the last turn or run that changed files",
    grammar: { names: 1 },
    async run(repl, { names: [run] }, signal) {
      const undone = await repl.state.undo(run, repl.runHost(signal).host);
      if ("refused" in undone) {
        repl.printer.say(undone.refused);
        return "failed";
      }
      if (undone.paths.length === 0) repl.printer.say("There is nothing to undo.");
      return "accepted";
    },
  },
];
