import { parse, stringify, TomlError } from "smol-toml";
import type { Table } from "./data.ts";

/** Integers are read as bigints, so that `1.0` is still a float when it is written again. */
export function readToml(text: string): Table | undefined {
  try {
    return parse(text, { integersAsBigInt: true });
  } catch (error) {
    if (error instanceof TomlError) return undefined;
    throw error;
  }
}

export const writeToml = (data: Table): string => stringify(data, { numbersAsFloat: true });
