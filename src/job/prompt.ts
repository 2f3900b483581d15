// The words of each turn: the brief first, and after it only what is new. All of them are masked.
import type { Fault } from "../journal/events/job-events.ts";
import { isTestChange } from "../journal/events/proof.ts";
import { count, excerpt, formatList } from "../text/format.ts";
import { maskByLine } from "../verify/secrets/mask.ts";
import type { Turn } from "./executor.ts";
import type { Job } from "./job.ts";
import type { Progress } from "./progress.ts";

const MOST_FAULTS = 25;
const MOST_PATHS = 100;
const LONGEST_RECALLED_ANSWER = 100_000;

const ANSWER_AGAIN =
  "Then give your whole answer again, ending with a complete <HK_RESULT> block. Only that answer counts.";

const TEST_CHANGES =
  'Restore each test that you silenced, rewrote or dropped, and make the code pass it. Only if the task needs the test to change, add "testChanges": [{ "test": "its name or file", "why": "the reason" }] to your block, for a person to read.';

function feedback(faults: readonly Fault[], denied: readonly string[]): string {
  const shown = faults
    .slice(0, MOST_FAULTS)
    .map(({ message, detail }, index) => `${index + 1}. ${message}${detail ? `\n${detail}` : ""}`);
  return [
    `The harness checked your answer and did not accept it. It found ${count(faults.length, "problem")}:`,
    ...shown,
    faults.length > shown.length && `${faults.length - shown.length} more are not shown.`,
    faults.some(({ code }) => isTestChange(code)) && TEST_CHANGES,
    denied.length > 0 && `These calls were refused, and will be again: ${denied.join("; ")}.`,
    `Mend each one. ${ANSWER_AGAIN} If the job cannot be done, say why in "blocked".`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function news({ comment, reply, edited, meanwhile, verdict, answer, cutShort, notices }: Progress): string {
  const interruption = cutShort
    ? "An earlier turn at this job was cut short. Look at the files as they are now, and finish the job."
    : "";
  let review = "";
  if (comment !== undefined) {
    review = `A person reviewed your work and sent it back:\n\n${comment}\n\nDeal with that. ${ANSWER_AGAIN}`;
  } else if (reply !== undefined) {
    review = `You said that you were blocked. A person answers:\n\n${reply}\n\nGo on with the job. ${ANSWER_AGAIN}`;
  } else if (verdict && verdict.faults.length > 0) review = feedback(verdict.faults, answer?.denied ?? []);
  const changes =
    edited.length > 0 &&
    `These files have changed since your last turn, so read them again: ${formatList(edited, MOST_PATHS)}.`;
  const landed =
    meanwhile.length > 0 &&
    `This work of others has landed since you began, and is in your files now. Keep it, and keep its tests passing:\n${meanwhile.map((line) => `- ${line}`).join("\n")}`;
  return [interruption, changes, landed, ...notices.map((text) => `The user was told: ${text}`), review]
    .filter(Boolean)
    .join("\n\n");
}

export function writePrompt(
  job: Job,
  brief: string,
  executor: string,
  progress: Progress,
): Pick<Turn, "prompt" | "followUp"> {
  const latest = maskByLine(news(progress));
  const lastAnswer =
    progress.answer &&
    `# Your last answer\n\n${excerpt(maskByLine(progress.answer.answer), LONGEST_RECALLED_ANSWER)}`;
  const prompt = [maskByLine(brief), lastAnswer, latest && `# What to do now\n\n${latest}`]
    .filter(Boolean)
    .join("\n\n");

  // A conversation that never reached an answer may not hold the brief, so it is sent the whole of it.
  const own = progress.conversation?.executor === executor ? progress.conversation.conversation : undefined;
  if (own) return { prompt, followUp: { conversation: own, prompt: progress.answer ? latest : prompt } };

  const earlier = job.chat?.earlier;
  if (earlier?.executor !== executor) return { prompt };
  return {
    prompt,
    followUp: { conversation: earlier.conversation, prompt: `The user says:\n\n${maskByLine(job.prompt)}` },
  };
}
