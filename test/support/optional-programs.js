// What a test may need besides Node, npm, git and the base tools. Each name is a tag that a test can carry.
// This uses nothing but Node, since CI reads it before anything is installed.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const PEERS_FOLDER = fileURLToPath(new URL("../peers/node_modules", import.meta.url));

const PYTHON_PACKAGES = "/usr/lib/python3/dist-packages";

/**
 * `from` is an installer, and `package` is the program's name there. The tag also brings the programs in `with`.
 * A library is known by its `file`. With `isPython` the system's own is taken before PATH's, which may be a version
 * manager's shim that needs the user's HOME and does not see the system's libraries.
 */
export const OPTIONAL_PROGRAMS = {
  actionlint: { from: "conda-forge", package: "actionlint" },
  bwrap: { from: "apt", package: "bubblewrap" },
  cargo: { from: "apt", package: "cargo", with: ["rustc", "rustdoc", "cc", "as", "ld"] },
  chromium: { from: "apt", package: "chromium" },
  fusermount: { from: "apt", package: "fuse", with: ["python3"], isPython: true },
  "git-lfs": { from: "apt", package: "git-lfs" },
  go: { from: "conda-forge", package: "go-nocgo" },
  gradle: { from: "apt", package: "gradle default-jdk-headless junit4", with: ["java"] },
  jq: { from: "apt", package: "jq" },
  make: { from: "apt", package: "make" },
  "maven-plugins": {
    from: "apt",
    package: "libmaven-compiler-plugin-java libmaven-resources-plugin-java libsurefire-java junit4",
    file: "/usr/share/maven-repo/org/apache/maven/plugins/maven-surefire-plugin",
  },
  mvn: { from: "apt", package: "maven default-jdk-headless", with: ["java"] },
  openssl: { from: "apt", package: "openssl" },
  peers: { from: "npm", package: "test/peers", file: PEERS_FOLDER },
  "pre-commit": { from: "apt", package: "pre-commit" },
  ps: { from: "apt", package: "procps" },
  pytest: { from: "apt", package: "python3-pytest", with: ["python3"], isPython: true },
  "pytest-xdist": { from: "apt", package: "python3-pytest-xdist", file: `${PYTHON_PACKAGES}/xdist` },
  "python3-coverage": { from: "apt", package: "python3-coverage" },
  "python3-fusepy": { from: "apt", package: "python3-fusepy", file: `${PYTHON_PACKAGES}/fusepy.py` },
  rg: { from: "apt", package: "ripgrep" },
  shellcheck: { from: "conda-forge", package: "shellcheck" },
  socat: { from: "apt", package: "socat" },
  temporal: { from: "conda-forge", package: "temporalio-cli" },
  tmux: { from: "apt", package: "tmux" },
  tox: { from: "apt", package: "tox", isPython: true },
};

const INSTALLERS = {
  apt: "apt-get install",
  "conda-forge": "micromamba install -c conda-forge",
  npm: "npm ci --prefix",
};

export const howToGet = (name) =>
  `${INSTALLERS[OPTIONAL_PROGRAMS[name].from]} ${OPTIONAL_PROGRAMS[name].package}`;

/** Where a program is on this process's PATH. `tag` is the one that brings it. */
export const findProgram = (name, tag = name) =>
  [...(OPTIONAL_PROGRAMS[tag]?.isPython ? ["/usr/bin"] : []), ...(process.env.PATH ?? "").split(delimiter)]
    .filter((folder) => !(OPTIONAL_PROGRAMS[tag]?.isPython && folder.endsWith("/shims")))
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));

export const missingPrograms = () =>
  Object.entries(OPTIONAL_PROGRAMS)
    .filter(([name, { file }]) => (file ? !existsSync(file) : findProgram(name) === undefined))
    .map(([name]) => name);
