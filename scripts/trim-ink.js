// An esbuild plugin that takes out of Ink what it cannot use here.

const REPLACED = [
  // The debugger needs a package that is not installed.
  [/ink.build.devtools\.js$/, ""],
  // Under CI=1 Ink would draw nothing, even in a REPL.
  [/is-in-ci.index\.js$/, "export default false"],
];

export const trimInk = {
  name: "trim-ink",
  setup({ onLoad }) {
    for (const [filter, contents] of REPLACED) onLoad({ filter }, () => ({ contents }));
  },
};
