// pom.xml: the plugins that run tests or measure them, and the properties that steer those.
import { SaxesParser } from "saxes";
import { type Block, DEEPEST, mixBlocks } from "./blocks.ts";
import type { Splitter } from "./splitter.ts";

const TEST_PLUGIN = /^(maven-(surefire|failsafe)-plugin|jacoco-maven-plugin)$/;
const TEST_PROPERTY =
  /^(skip(Tests|ITs|UTs)|maven\.test\..*|(surefire|failsafe|jacoco)\..*|(it\.)?test|groups|excludedGroups|testFailureIgnore|argLine)$/;
const TEST_BUILD = /^(testSourceDirectory|testResources)$/;
/** These mean nothing when they are empty, so one that holds only test parts is a test part. */
const CONTAINER = /^(properties|build|plugins|pluginManagement)$/;

export const pom: Splitter = {
  matches: (path) => /(^|\/)pom\.xml$/.test(path),
  mix: (code, tests) => mixBlocks(elementsOf(code), elementsOf(tests)),
};

function elementsOf(xml: string): Block[] | undefined {
  const top: Block[] = [];
  const open: Block[] = [];
  let [at, isSound] = [0, true];
  const parser = new SaxesParser();
  const take = (): string => xml.slice(at, (at = parser.position));
  parser.on("error", () => (isSound = false));
  parser.on("opentag", ({ name }) => {
    const element: Block = { name, side: "code", text: take(), inner: [] };
    (open.at(-1)?.inner ?? top).push(element);
    if (open.push(element) > DEEPEST) isSound = false;
  });
  parser.on("closetag", () => {
    const element = open.pop();
    if (!element?.inner) return;
    classify(element, element.inner, open.at(-1)?.name);
    element.inner.push({ name: "", side: "code", text: take() });
  });
  parser.write(xml).close();
  return isSound ? [...top, { name: "", side: "code", text: xml.slice(at) }] : undefined;
}

function classify(element: Block, children: readonly Block[], parent: string | undefined): void {
  const { name } = element;
  const label = children.find((child) => child.name === "artifactId" || child.name === "id");
  const id = label?.inner?.[0]?.text.split("<")[0]?.trim() ?? "";
  if (name === "plugin" || name === "profile") element.name = `${name} ${id}`;
  // Both mixes need the property that holds a plugin's version.
  if (
    parent === "properties"
      ? TEST_PROPERTY.test(name) || /surefire|failsafe|jacoco/.test(name)
      : TEST_BUILD.test(name)
  ) {
    element.side = "test";
  } else if (name === "plugin" && TEST_PLUGIN.test(id)) element.side = "test";
  else if (CONTAINER.test(name) && children.length > 0 && children.every(({ side }) => side !== "code")) {
    element.side = "helper";
  }
}
