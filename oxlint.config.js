// The layers of `src/`, from the top. A folder imports only from the rows below it: see docs/architecture.md.
const LAYERS = [
  ["cli"],
  ["tui", "web", "integrations"],
  ["runtime"],
  ["workflow", "executors"],
  ["job", "agent"],
  ["proof"],
  ["journal", "workspace"],
  ["verify"],
  ["process"],
  ["paths"],
  ["text"],
];

// A part imports only from those after it. "." is the folder's own files.
const PARTS = {
  runtime: [
    ".",
    "library",
    "backlog",
    "change",
    "chat",
    "setup",
    "undo",
    "hook",
    "review",
    "records",
    "run",
    "plan",
    "config",
  ],
  journal: ["words", "folds", "file", "events"],
  workspace: ["copies", "remote", "repository", ".", "scan", "store"],
};

const forbid = (files, patterns) => ({
  files: [files],
  rules: {
    "no-restricted-imports": [
      "error",
      {
        patterns: patterns.map((regex) => ({
          regex,
          message: "It is not below this folder: see docs/architecture.md.",
        })),
      },
    ],
  },
});

function rulesFor(folder, row) {
  const notBelow = LAYERS.slice(0, row + 1)
    .flat()
    .filter((other) => other !== folder);
  const outside = notBelow.length > 0 ? [`^(\\.\\./)+(${notBelow.join("|")})/`] : [];
  const parts = (PARTS[folder] ?? []).map((part, index, all) => {
    const above = all
      .slice(0, index)
      .map((other) => (other === "." ? "^\\.\\./[^/]+$" : `^\\.\\.?/${other}/`));
    return forbid(part === "." ? `src/${folder}/*` : `src/${folder}/${part}/**`, [...outside, ...above]);
  });
  return [forbid(`src/${folder}/**`, outside), ...parts];
}

export default {
  plugins: ["typescript", "import", "unicorn", "oxc", "vitest"],
  categories: { correctness: "error" },
  rules: {
    "import/no-cycle": ["error", { ignoreTypes: false }],
    curly: ["error", "multi-line"],
    eqeqeq: "error",
    "prefer-const": "error",
    "vitest/expect-expect": ["error", { assertFunctionNames: ["expect", "expect*"] }],
    "vitest/valid-expect": ["error", { maxArgs: 2 }],
    "vitest/require-mock-type-parameters": "off",
  },
  ignorePatterns: ["dist", "fixtures"],
  overrides: [
    {
      files: ["src/**"],
      rules: {
        "typescript/explicit-module-boundary-types": "error",
        "typescript/no-explicit-any": "error",
        "typescript/no-non-null-assertion": "error",
        "typescript/no-misused-promises": "error",
        "typescript/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
      },
    },
    ...LAYERS.flatMap((folders, row) => folders.flatMap((folder) => rulesFor(folder, row))),
  ],
};
