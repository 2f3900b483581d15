// What the running test can reach: the base tools, and the optional programs that its tags name.
import { delimiter, join } from "node:path";
import { inject } from "vitest";
import { howToGet, PEERS_FOLDER } from "./optional-programs.js";

const { links, missing } = inject("programs");
let declared = [];

export const declaredPath = () => ["base", ...declared].map((name) => join(links, name)).join(delimiter);

/** Puts these programs, and no other optional one, on the PATH of this process and of new projects. */
export function declarePrograms(names) {
  const absent = names.find((name) => missing.includes(name));
  if (absent) throw new Error(`This test needs ${absent}: ${howToGet(absent)}`);
  declared = names;
  process.env.PATH = declaredPath();
}

function requireDeclared(name) {
  if (!declared.includes(name)) throw new Error(`This test uses ${name}. Give it { tags: ["${name}"] }.`);
}

/** The full path of a declared program, or of another that its tag brings. */
export function programPath(tag, name = tag) {
  requireDeclared(tag);
  return join(links, tag, name);
}

/** A path in the peers' `node_modules`. As NODE_PATH, the folder itself puts them within a binary's reach. */
export function peerPath(path = "") {
  requireDeclared("peers");
  return join(PEERS_FOLDER, path);
}
