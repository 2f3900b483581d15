import { type Secret, secretsInSetting } from "../../verify/secrets/recognize.ts";

/** The secrets anywhere in a configuration, or in the part of it that `path` leads to. */
export function secretsInConfig(value: unknown, path: readonly string[] = []): Secret[] {
  if (typeof value === "string") return secretsInSetting(path, value);
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => secretsInConfig(inner, [...path, key]));
}
