// An esbuild plugin that takes out of the bundled packages what they cannot use here.

const REPLACED = [
  // Ink's debugger needs a package that is not installed.
  [/ink.build.devtools\.js$/, ""],
  // Under CI=1 Ink would draw nothing, even in a REPL.
  [/is-in-ci.index\.js$/, "export default false"],
  // zod's messages in some sixty other languages would be read at every start.
  [/zod.v4.locales.index\.js$/, 'export { default as en } from "./en.js"'],
];

export const trimPackages = {
  name: "trim-packages",
  setup({ onLoad }) {
    for (const [filter, contents] of REPLACED) onLoad({ filter }, () => ({ contents }));
  },
};
