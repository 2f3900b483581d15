// A small project for `node --test`, with one bug and the test that shows it.
export const CART = "export const total = (items) => items.reduce((sum, { price }) => sum + price, 0);\n";
export const FIXED_CART = CART.replace(
  "{ price }) => sum + price",
  "{ price, count = 1 }) => sum + price * count",
);
export const TAX = "export const tax = (cents) => Math.round(cents / 10);\n";

const HEAD = 'import assert from "node:assert/strict";\nimport test from "node:test";\n';

/** `cases` maps each test's name to its two sides. */
export const testFile = (imports, cases) =>
  `${HEAD}${imports}\n${Object.entries(cases)
    .map(
      ([name, [actual, expected]]) =>
        `\ntest("${name}", () => {\n  assert.equal(${actual}, ${expected});\n});\n`,
    )
    .join("")}`;

export const cartTests = (cases) => testFile('import { total } from "../src/cart.js";', cases);
export const taxTests = (cases) => testFile('import { tax } from "../src/tax.js";', cases);

export const ADDS = { "adds prices": ["total([{ price: 1 }, { price: 2 }])", 3] };
export const COUNTS = { "counts the quantity": ["total([{ price: 2, count: 3 }])", 6] };
export const ROUNDS = { "rounds half up": ["tax(25)", 3], "is nothing on nothing": ["tax(0)", 0] };

export const TEST = "node --test";
export const COUNTS_ID = "test/cart.test.js > counts the quantity";
export const ROUNDS_ID = "test/tax.test.js > rounds half up";

/** Every test passes. */
export const GREEN = {
  "package.json": `${JSON.stringify({ type: "module", scripts: { test: TEST } }, null, 2)}\n`,
  "src/cart.js": CART,
  "src/tax.js": TAX,
  "test/cart.test.js": cartTests(ADDS),
  "test/tax.test.js": taxTests(ROUNDS),
};

/** The test of the bug is there, and fails. */
export const RED = { ...GREEN, "test/cart.test.js": cartTests({ ...ADDS, ...COUNTS }) };

export const skipping = (text, name) => text.replace(`test("${name}"`, `test.skip("${name}"`);
