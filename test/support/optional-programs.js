// What a test may need besides Node, npm, git and the base tools. Each name is a tag that a test can carry.
// This uses nothing but Node, since CI reads it before anything is installed.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const PEERS_FOLDER = fileURLToPath(new URL("../peers/node_modules", import.meta.url));

/** `from` is an installer, and `package` is the program's name there. The tag also brings the programs in `with`. */
export const OPTIONAL_PROGRAMS = {
  actionlint: { from: "conda-forge", package: "actionlint" },
  bwrap: { from: "apt", package: "bubblewrap" },
  cargo: { from: "apt", package: "cargo", with: ["rustc", "rustdoc", "cc", "as", "ld"] },
  chromium: { from: "apt", package: "chromium" },
  go: { from: "conda-forge", package: "go-nocgo" },
  jq: { from: "apt", package: "jq" },
  make: { from: "apt", package: "make" },
  openssl: { from: "apt", package: "openssl" },
  peers: { from: "npm", package: "test/peers" },
  "pre-commit": { from: "apt", package: "pre-commit" },
  ps: { from: "apt", package: "procps" },
  pytest: { from: "apt", package: "python3-pytest", with: ["python3"] },
  rg: { from: "apt", package: "ripgrep" },
  shellcheck: { from: "conda-forge", package: "shellcheck" },
  socat: { from: "apt", package: "socat" },
  temporal: { from: "conda-forge", package: "temporalio-cli" },
  tmux: { from: "apt", package: "tmux" },
};

const INSTALLERS = {
  apt: "apt-get install",
  "conda-forge": "micromamba install -c conda-forge",
  npm: "npm ci --prefix",
};

export const howToGet = (name) =>
  `${INSTALLERS[OPTIONAL_PROGRAMS[name].from]} ${OPTIONAL_PROGRAMS[name].package}`;

/** Where a program is on this process's PATH. */
export const findProgram = (name) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));

export const missingPrograms = () =>
  Object.keys(OPTIONAL_PROGRAMS).filter((name) =>
    name === "peers" ? !existsSync(PEERS_FOLDER) : findProgram(name) === undefined,
  );
