// Which side of a change a file is on, going by its path.
import globs from "../../../workflows/shared/test-side.json" with { type: "json" };
import { globMatcher } from "../../paths/glob.ts";

type Matcher = (path: string) => boolean;

const isAboutTheProject: Matcher = globMatcher([
  "{.github,.gitlab,.circleci,.buildkite,.changeset,.harness-kit,.vscode,.idea}/**",
  "{.gitlab-ci.yml,.travis.yml,azure-pipelines.yml,appveyor.yml,Jenkinsfile,.pre-commit-config.yaml}",
  "{doc,docs}/**/*.{md,mdx,rst,adoc,txt,html,css,png,jpg,svg,gif}",
  "**/{README,CHANGELOG,CHANGES,HISTORY,LICENSE,LICENCE,NOTICE,AUTHORS,CONTRIBUTING,CODEOWNERS}{,.md,.rst,.txt}",
]);

const isProseOrPicture: Matcher = globMatcher([
  "**/*.{md,mdx,markdown,rst,adoc,png,jpg,jpeg,gif,webp,svg,ico,pdf}",
  "**/{.gitignore,.gitattributes,.editorconfig,.npmignore,.mailmap}",
]);

/** Docs, pictures and CI files go with the code, but no test is asked of them. */
export const needsNoTest: Matcher = (path) => isAboutTheProject(path) || isProseOrPicture(path);

export const configuresRunner: Matcher = globMatcher(globs.runners);

export const USUAL_TEST_SIDE: readonly string[] = [...globs.tests, ...globs.runners];

/** `files` replaces the usual globs. */
export function testSideMatcher(files: readonly string[] | undefined): Matcher {
  if (files) return globMatcher(files);
  const isUsual = globMatcher(USUAL_TEST_SIDE);
  return (path) => isUsual(path) && !isAboutTheProject(path);
}
