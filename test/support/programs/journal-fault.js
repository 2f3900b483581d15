// Loaded with `node --import` before harness-agent, to strike at one write to its journal.
// JOURNAL_FAULT is `kill:N` or `kill:TYPE`, for SIGKILL just after that event, `killBefore:TYPE`, or `full:TYPE`, for a
// full disk from that event on.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const [fault, at] = process.env.JOURNAL_FAULT.split(":");
const { appendFileSync } = fs;

fs.appendFileSync = (file, data, ...rest) => {
  const event =
    typeof file === "number" && String(data).startsWith('{"level"') ? JSON.parse(data) : undefined;
  if (fault === "full" && event?.type === at) {
    appendFileSync(file, data.slice(0, 20));
    appendFileSync("/dev/full", data);
  }
  if (fault === "killBefore" && event?.type === at) process.kill(process.pid, "SIGKILL");
  appendFileSync(file, data, ...rest);
  if (fault === "kill" && (event?.seq === Number(at) || event?.type === at)) {
    process.kill(process.pid, "SIGKILL");
  }
};
syncBuiltinESMExports();
