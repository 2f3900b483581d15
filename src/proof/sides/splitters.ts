// Files that hold both sides, such as a Rust module with its tests, or a package.json.
import { cargoToml } from "./formats/cargo-toml.ts";
import { gradle } from "./formats/gradle.ts";
import { makefile } from "./formats/makefile.ts";
import { packageJson } from "./formats/package-json.ts";
import { pom } from "./formats/pom.ts";
import { pyproject } from "./formats/pyproject.ts";
import { rust } from "./formats/rust.ts";
import { setupCfg } from "./formats/setup-cfg.ts";
import type { Splitter } from "./formats/splitter.ts";

const FORMATS = [packageJson, pyproject, setupCfg, cargoToml, pom, gradle, makefile, rust];

export const SPLITTERS: readonly Splitter[] = FORMATS.map(withAnyLineEnds);

const BYTE_ORDER_MARK = "\uFEFF";

const cleaned = (text: string): string => text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");

/** Each format is written for text with LF and no byte-order mark. */
function withAnyLineEnds(format: Splitter): Splitter {
  return {
    ...format,
    mix(code, tests, command) {
      const [cleanCode, cleanTests] = [cleaned(code), cleaned(tests)];
      const mixed = format.mix(cleanCode, cleanTests, command);
      if (mixed === undefined) return undefined;
      if (mixed === cleanCode) return code;
      if (mixed === cleanTests) return tests;
      const mark = code.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
      return mark + (code.includes("\r\n") ? mixed.replaceAll("\n", "\r\n") : mixed);
    },
  };
}
