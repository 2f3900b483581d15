import fc from "fast-check";
import { expect, test } from "vitest";
import { literalGlob } from "../../src/paths/glob.ts";
import { createScope, within } from "../../src/workspace/scope.ts";

test.each([
  [["src/**"], ["src/a.ts", "src/.env", "src/a\nb/c"], ["srcs/a", "a/src/b", "src/../a", "/src/a"]],
  [["./src"], ["src/deep/a.ts"], ["src.ts"]],
  [["src/"], ["src/deep/a.ts"], ["test/a"]],
  [["src/*"], ["src/a.ts"], ["src/deep/a.ts"]],
  [["*.md"], ["a.md"], ["docs/a.md"]],
  [["{src,lib}", "packages/*/test"], ["lib/a/b", "packages/x/test/a"], ["packages/x/src/a"]],
  [["app/(shop)/**"], ["app/(shop)/page.tsx"], ["app/shop/page.tsx"]],
  [["app/[id]/**"], ["app/[id]/page.tsx"], ["app/other/page.tsx"]],
  [["!src/gen", "src", "!**/*.lock"], ["src/a"], ["src/gen/a", "src/a.lock"]],
  [["!test"], [], ["src/a"]],
  [[""], [], ["a"]],
  [["."], ["a", ".github/x"], [".harness-kit/config.yaml", ".Harness-Kit/x", ".git/config", "sub/.git/x"]],
])("%j allows %j and not %j", (write, allowed, refused) => {
  const scope = createScope(write);
  expect([...allowed, ...refused].filter((path) => scope.allows(path))).toEqual(allowed);
});

test("every bound must agree, and protected paths are never allowed", () => {
  const scope = createScope(["**"], { bounds: [["src"], ["**/*.ts"]], protect: ["src/[flow].ts"] });
  const paths = ["src/f.ts", "src/a.js", "test/a.ts", "src/[flow].ts"];
  expect(paths.filter((path) => scope.allows(path))).toEqual(["src/f.ts"]);
});

test.each([
  [["src/a.ts", "src/lib/**", "src/*.ts", "./src/", "!x"], ["src/**"], []],
  [["src/**", "srcs/a", "**", "src/../test/**"], ["src"], ["srcs/a", "**", "src/../test/**"]],
  [["src/a/*.ts", "src/a/**", "src/a.ts", "src/a.js"], ["src/**/*.ts"], ["src/a/**", "src/a.js"]],
  [["packages/a/src/**", "packages/a/**"], ["packages/*/src/**"], ["packages/a/**"]],
  [
    ["src/**", "src/gen/a", "src/lib/**"],
    ["src", "!src/gen"],
    ["src/**", "src/gen/a"],
  ],
  [["src/**", "!src/gen/**"], ["src", "!src/gen/**"], []],
])("of %j, what may leave %j is %j", (inner, outer, outside) => {
  expect(within(inner, outer)).toEqual(outside);
});

test("a literal glob matches its own path and no other", () => {
  const name = fc.string({
    unit: fc.constantFrom(...'ab*?[]{}()!+@|,\\ -$^"'.split("")),
    minLength: 1,
    maxLength: 5,
  });
  const path = fc.tuple(name, name).map((parts) => parts.join("/"));
  const property = fc.property(path, path, (own, other) => {
    const scope = createScope([literalGlob(own)]);
    expect([scope.allows(own), scope.allows(other)]).toEqual([true, own === other]);
  });
  fc.assert(property, { seed: 1 });
});
