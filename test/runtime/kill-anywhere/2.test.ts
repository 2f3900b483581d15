import { it } from "vitest";
import { expectEachKillSurvived } from "./share.ts";

it(
  "ends as an uninterrupted run does, whichever event of this share it is killed after",
  { timeout: 600_000 },
  () => expectEachKillSurvived(import.meta.url),
);
