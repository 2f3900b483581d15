import manifest from "../../../package.json" with { type: "json" };
import { printable } from "../../text/text.ts";
import type { Paint } from "../paint.ts";

export const banner = (root: string, paint: Paint): string =>
  `${paint("bold", "harness-agent")} ${paint("dim", `${manifest.version} · ${printable(root)}`)}\n`;
