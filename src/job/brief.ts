// What a worker is told. It is kept short, and says all that the gate will hold the worker to.
import type { JobEvent } from "../journal/events/job-events.ts";
import { USUAL_TEST_SIDE } from "../proof/sides/test-files.ts";
import { formatCommand, formatList } from "../text/format.ts";
import type { Job } from "./job.ts";
import { describeType } from "./output-type.ts";
import { namesTests, provingCommands } from "./proving/terms.ts";

type Baseline = Extract<JobEvent, { type: "proof.baseline" }>;

/** It comes first because claude would take a prompt that begins with `/name` as a command of its own. */
const OPENING = "You are working under harness-kit, which checks your answer against the files on disk.";

const KEEP_THE_TESTS =
  'Do not skip, delete, weaken or leave out a test to get a pass. If the task needs a test to change, add `"testChanges": [{ "test": "its name or file", "why": "the reason" }]` to your block, for a person to read.';

const code = (text: string): string => `\`${text}\``;
const codeList = (items: readonly string[]): string => items.map(code).join(", ");
const bullets = (lines: readonly (string | false | undefined)[]): string =>
  lines.flatMap((line) => (line ? [`- ${line}`] : [])).join("\n");

const section = (title: string, body: string): string => body && `# ${title}\n\n${body}`;

/** The usual test side has globs for a dozen languages, so it is put in words. */
function globList(globs: readonly string[]): string {
  if (!USUAL_TEST_SIDE.every((glob) => globs.includes(glob))) return codeList(globs);
  const others = globs.filter((glob) => !USUAL_TEST_SIDE.includes(glob)).map(code);
  const usual =
    "the usual names of tests, fixtures and their runner's settings, such as `test/`, `*.test.*` and `package.json`";
  return [usual, ...others].join(", or ");
}

function scope({ scope: { write, bounds }, allow, network, serve, checks, tests }: Job): string {
  const narrowing = bounds.filter((globs) => globs.join() !== "**");
  const limits = [write, ...narrowing].map((globs) => {
    const excluded = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
    const included = globList(globs.filter((glob) => !glob.startsWith("!")));
    return excluded.length > 0 ? `${included} (but not ${globList(excluded)})` : included;
  });
  return bullets([
    write.length === 0
      ? "This job is read-only: create, change and delete nothing."
      : `Change only files that match ${[...new Set(limits)].join(" and also ")}. Any other change is undone and counts against you. Do not commit.`,
    allow.length > 0 &&
      (allow.includes("*")
        ? "You may run any command."
        : `You may run commands that begin with ${codeList(allow)}.`),
    !allow.includes("*") &&
      (allow.length > 0 || checks.length > 0 || tests !== undefined) &&
      `Apart from ${allow.length > 0 ? "those, " : ""}the commands below, and those that only read, any command may be denied. A denied one stays denied.`,
    network && "Your commands may use the network.",
    serve && `The application is already running at ${serve.url}.`,
  ]);
}

function checks(job: Job): string {
  const list = [
    ...job.checks.map(
      ({ run, expect }) => `${code(formatCommand(run))} must ${expect === "pass" ? "pass" : "run and fail"}.`,
    ),
    ...(job.evidence.absent ?? []).map(
      (claim) => `A search for ${code(claim.text)} in ${codeList(claim.in)} must find nothing.`,
    ),
  ];
  if (list.length === 0) return "";
  return `The harness runs these itself when you have answered. You may run them first.\n\n${bullets(list)}`;
}

function proof(job: Job, baselines: readonly Baseline[]): string {
  const isUnknown = (command: string): boolean =>
    baselines.some((it) => it.command === command && it.runners.length === 0);
  const commands = provingCommands({ job }, (check, command) => namesTests(check) && !isUnknown(command)).map(
    ({ terms }) => formatCommand(terms.run),
  );
  if (commands.length === 0) return "";
  const rules = bullets([
    job.tests &&
      !job.checks.some(({ expect }) => expect === "fail") &&
      "No test may break, and a run with no test does not count.",
    job.tests?.prove && "Some test must fail without your change to the code, and pass with it.",
    KEEP_THE_TESTS,
    ...baselines.map(({ command, ok, failing }) => {
      if (ok) return false;
      return failing.length > 0
        ? `These fail already: ${formatList(failing, 20)}.`
        : `${code(command)} fails already.`;
    }),
  ]);
  return `The harness will prove your change with ${codeList(commands)}. It compares each test before and after, and runs the old tests on your code. You may run that, or any part of the suite.\n\n${rules}`;
}

function proofOfTurn({ chat }: Job): string {
  if (!chat?.tests || "problem" in chat.tests) return "";
  const rules = bullets([
    "No test may break, unless the user asked for just that. Then say so, and keep your change.",
    KEEP_THE_TESTS,
  ]);
  return `Whenever you change files, the harness proves the change with ${code(formatCommand(chat.tests.run))}.\n\n${rules}`;
}

function exampleBlock({ output }: Job): string {
  const fact =
    '{ "file": "path/from/the/root", "startLine": 12, "endLine": 13, "exactText": "all of line 12\\nall of line 13", "claim": "what this shows" }';
  const data = output ? ',\n  "data": …' : "";
  return `<HK_RESULT>\n{\n  "currentWork": "what you did or found, in a sentence or two",\n  "facts": [\n    ${fact}\n  ]${data}\n}\n</HK_RESULT>`;
}

function leastFacts({ evidence: { facts }, chat }: Job): string {
  if (chat) {
    return "Quote what you say of a file, and a line that you changed. If you changed nothing and say nothing of a file, leave `facts` empty.";
  }
  return facts > 0
    ? `Give at least ${facts === 1 ? "one fact" : `${facts} different facts`}.`
    : "`facts` may be empty.";
}

function result(job: Job): string {
  const { evidence, output, base, chat } = job;
  if (job.verify === "off" && !output) return "";
  const type = output && describeType(output);
  const rules = bullets([
    "Each fact is compared with the file. `exactText` is whole lines, copied with their indentation, with no line numbers and no `...`. Lines count from 1. One to five lines is best.",
    job.scope.write.length > 0 && "Edits move lines, so read the lines again after your last edit.",
    (job.scope.write.length > 0 || base !== undefined) &&
      `To quote a file as it was before ${base === undefined ? "your work" : "the change in question"}, add \`"at": "before"\`.`,
    leastFacts(job),
    evidence.cite.length > 0 && `Quote every file that matches ${codeList(evidence.cite)}.`,
    evidence.changes === "some" && "You must change something, and quote a line that you changed.",
    evidence.changes === "all" &&
      "You must change something, and quote a changed line from each file that you changed.",
    type && `\`data\` has the type ${code(type)}.`,
    type?.includes("Fact") &&
      "A Fact has the form of an entry of `facts`. It is checked too, and counts as one.",
    'To show that some text occurs nowhere, add `"absent": [{ "text": "oldName(", "in": ["src/**"] }]`.',
    'If the job cannot be done within these limits, add `"blocked": "the reason"` and give no facts. Never invent one.',
  ]);
  const lead = chat
    ? "Whenever you have read or changed a file, end your answer with one block of JSON in this form:"
    : "End your final message with one block of JSON in this form:";
  return `${lead}\n\n${exampleBlock(job)}\n\n${rules}`;
}

/** `contextFiles` is the text of the job's context files, from `readContextFiles`. */
export function writeBrief(job: Job, contextFiles: string, baselines: readonly Baseline[] = []): string {
  const bare = job.chat && job.verify === "off";
  return [
    bare ? "" : OPENING,
    section("The conversation so far", job.chat?.recap ?? ""),
    section("Task", job.prompt.trim() === "" ? "" : job.prompt.replace(/\n$/, "")),
    section("Constraints", bullets(job.constraints)),
    section("Files", contextFiles),
    section("Scope", bare ? "" : scope(job)),
    section("Checks", checks(job)),
    section("Tests", job.chat ? proofOfTurn(job) : proof(job, baselines)),
    section("Result", result(job)),
  ]
    .filter(Boolean)
    .join("\n\n");
}
