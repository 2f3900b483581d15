import { matchFiles } from "../../job/context-files.ts";
import type { Job } from "../../job/job.ts";
import { decodeText } from "../../text/text.ts";
import type { Files } from "../../verify/files/files.ts";
import { knownSecrets, maskByLine } from "../../verify/secrets/mask.ts";
import type { Request } from "./protocol.ts";

/**
 * A worker does not know this machine's secrets, so the job's words are masked here. The secrets that must travel,
 * in its commands or in the files that its brief shows, are named to the worker. No other is sent.
 */
export async function forTravel(given: Job, files: Files): Promise<Pick<Request, "job" | "secrets">> {
  const job = {
    ...given,
    prompt: maskByLine(given.prompt),
    system: given.system && maskByLine(given.system),
    constraints: given.constraints.map((constraint) => maskByLine(constraint)),
  };
  const json = JSON.stringify(job);
  const texts: string[] = [];
  if (job.contextFiles.length > 0) {
    const all = new Set(await files.list());
    const { paths } = await matchFiles(files, job.contextFiles, (path) => all.has(path));
    for await (const file of files.read(paths)) if ("bytes" in file) texts.push(decodeText(file.bytes));
  }
  const travels = (value: string): boolean =>
    json.includes(JSON.stringify(value).slice(1, -1)) || texts.some((text) => text.includes(value));
  return { job, secrets: knownSecrets().filter(({ value }) => travels(value)) };
}
