// Cargo.toml: the test targets, the keys that switch tests off, and the dev-dependencies.
import { isRecord } from "../../../verify/claims.ts";
import { isSame, isSameWithout, type KeyPath, setAt, type Table, tableAt, valueAt } from "./data.ts";
import type { Splitter } from "./splitter.ts";
import { readToml, writeToml } from "./toml.ts";

const SWITCHES = ["test", "doctest", "harness"];
const SETTINGS = [
  ["test"],
  ["package", "autotests"],
  ["profile", "test"],
  ...SWITCHES.map((key) => ["lib", key]),
];
const DEV = "dev-dependencies";

export const cargoToml: Splitter = {
  matches: (path) => /(^|\/)Cargo\.toml$/.test(path),
  mix(code, tests) {
    const [original, ours, theirs] = [readToml(code), readToml(code), readToml(tests)];
    if (!original || !ours || !theirs) return undefined;
    for (const path of SETTINGS) {
      if (!isSame(valueAt(ours, path), valueAt(theirs, path))) setAt(ours, path, valueAt(theirs, path));
    }
    for (const kind of ["bin", "example", "bench"]) takeSwitches(ours[kind], theirs[kind], kind);
    const platforms = Object.keys({ ...tableAt(ours, ["target"]), ...tableAt(theirs, ["target"]) });
    const places = [[], ...platforms.map((name) => ["target", name])];
    for (const place of places) addDevDependencies(ours, theirs, place);
    if (isSame(ours, original)) return code;

    const names = (data: Table): string[][] =>
      places.map((at) => Object.keys(tableAt(data, [...at, DEV])).toSorted());
    const mixed = [...SETTINGS, ...places.map((place) => [...place, DEV])];
    return isSameWithout(ours, theirs, mixed) && isSame(names(ours), names(theirs)) ? tests : writeToml(ours);
  },
};

function takeSwitches(ours: unknown, theirs: unknown, kind: string): void {
  const targetsIn = (list: unknown): Table[] => (Array.isArray(list) ? list.filter(isRecord) : []);
  const byName = new Map(targetsIn(theirs).map((target) => [target.name, target]));
  // Whether a benchmark has a harness depends on how its code is written.
  const keys = kind === "bench" ? ["test"] : SWITCHES;
  for (const target of targetsIn(ours)) {
    const other = byName.get(target.name);
    if (other) for (const key of keys) setAt(target, [key], other[key]);
  }
}

/** None is taken away, since examples and doctests go with the code and use them too. */
function addDevDependencies(ours: Table, theirs: Table, place: KeyPath): void {
  const [regular, dev] = [
    [...place, "dependencies"],
    [...place, DEV],
  ];
  for (const [name, source] of Object.entries(tableAt(theirs, dev))) {
    const own = valueAt(ours, [...dev, name]);
    const isInherited = valueAt(source, ["workspace"]) === true;
    const isProvided = own === undefined && valueAt(ours, [...regular, name]) !== undefined;
    const hasMoved = isProvided && valueAt(theirs, [...regular, name]) === undefined;
    // A path or a workspace's entry names something on the code side.
    const followsCode = own !== undefined && (isInherited || valueAt(source, ["path"]) !== undefined);
    if (!hasMoved && !followsCode) setAt(ours, [...dev, name], source);
  }
  // What members inherit must be declared in the workspace's own manifest.
  if (place.length > 0 || !isRecord(ours.workspace)) return;
  const shared = ["workspace", "dependencies"];
  for (const [name, source] of Object.entries(tableAt(theirs, shared))) {
    if (valueAt(ours, [...shared, name]) === undefined) setAt(ours, [...shared, name], source);
  }
}
