// A file that `node --test` runs and that does not use node:test. It is one test, which passes if it exits with 0.
import { readFileSync } from "node:fs";
import { errorMessage } from "../error-message.ts";
import type { Results } from "../results.ts";

const COMMENT = /^\s*(\/\/|#!|\/\*|\*|["']use strict["'];?\s*$)/;
const EXPORT = /^(export\b|module\.exports\b|exports\.)/;
const LOAD_ERROR = /MODULE_NOT_FOUND|^ERR_(REQUIRE_|UNKNOWN_FILE_EXTENSION|UNSUPPORTED_|PACKAGE_)/;

/** It reads the file at once, since the script may mock the file system. */
export function plainScript(file: string, results: Results): (exitCode: number, error: unknown) => void {
  const lines = codeOf(file);
  return (exitCode, error) => {
    const path = ["the whole file"];
    const usesNodeTest = lines.some((line) => /["']node:test["']/.test(line));
    if (exitCode === 0) {
      // Node also runs the helpers that lie among the tests.
      const isTest = !usesNodeTest && lines.length > 0 && !lines.some((line) => EXPORT.test(line));
      if (isTest) results.test({ file, path, status: "passed" });
      return;
    }
    const message = error === undefined ? `It exited with code ${exitCode}.` : errorMessage(error);
    if (usesNodeTest || isLoadError(error)) results.failure({ file, message });
    else results.test({ file, path, status: "failed", message });
  };
}

function codeOf(file: string): string[] {
  try {
    return readFileSync(file, "utf8")
      .split("\n")
      .filter((line) => line.trim() !== "" && !COMMENT.test(line));
  } catch {
    // Node reports a file that cannot be read.
    return [];
  }
}

function isLoadError(error: unknown): boolean {
  const { name, code = "" } = (error ?? {}) as { name?: string; code?: string };
  return name === "SyntaxError" || LOAD_ERROR.test(code);
}
