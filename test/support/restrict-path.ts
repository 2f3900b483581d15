// Runs before each test file.
import { beforeEach } from "vitest";
import { declarePrograms } from "./programs.ts";

declarePrograms([]);
beforeEach(({ task }) => declarePrograms(task.tags ?? []));
