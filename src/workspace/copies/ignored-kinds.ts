// What a file that no snapshot holds is for, going by its path.

/** The outermost folder of installed packages that holds the path, or is it. */
export const packageFolderOf = (path: string): string | undefined =>
  /^(.*?(?:^|\/)(?:node_modules|site-packages|\.?venv|vendor|bower_components|Pods))(?:\/|$)/.exec(path)?.[1];

/** What a tool keeps for itself, and makes again when it is missing. */
export const isCache = (path: string): boolean =>
  /(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache|\.cache|\.turbo|\.gradle|\.tox|\.nox|\.next|\.nyc_output|\.coverage|\.eslintcache|\.DS_Store)(\/|$)/.test(
    path,
  ) ||
  /node_modules\/\.(vite|vitest|tmp)[^/]*(\/|$)|^target\/(debug|release|tmp|CACHEDIR\.TAG|\.rustc_info\.json)(\/|$)/.test(
    path,
  );

export const isBuildOutput = (path: string): boolean =>
  isCache(path) || /(^|\/)(target|_?build|dist|out|obj|coverage|cmake-build[^/]*)(\/|$)/.test(path);

/** A folder is known by a file that a coverage tool writes there, since source code may have such a name too. */
const COVERAGE_REPORT =
  /^(?:.*?\/)??(?:(?:coverage|htmlcov)(?=\/(?:lcov\.info|clover\.xml|coverage-\w+\.json|tmp\/coverage-.*|status\.json|\.resultset\.json|sorter\.js)$)|(?:coverage\.(?:xml|out)|lcov\.info|\.coverage\..+)$)/;

/** The files and folders among `paths` that hold a report of test coverage. */
export const coverageReports = (paths: readonly string[]): string[] => [
  ...new Set(paths.flatMap((path) => COVERAGE_REPORT.exec(path)?.[0] ?? [])),
];

export const looksLikeSource = (path: string): boolean =>
  !isBuildOutput(path) &&
  /\.([cm]?[jt]sx?|vue|svelte|py|rb|rs|go|java|kt|scala|swift|cs|c|cc|cpp|h|hpp|php|exs?|lua|sh|sql)$/.test(
    path,
  );

/** A file that says which packages a project needs. */
export const isManifest = (path: string): boolean =>
  /(^|\/)(package\.json|[^/]*[.-]lock(\.json|\.yaml|b)?|npm-shrinkwrap\.json|pyproject\.toml|setup\.(py|cfg)|requirements[^/]*(\/[^/]+)?\.(txt|in)|Pipfile|Gemfile|Podfile|composer\.json|go\.mod)$/.test(
    path,
  );

/**
 * Compiled Python names its source by an absolute path. That of a package does no harm, and saves much time. That of
 * the project, or of an editable install's finder, could stand in for the copy's own.
 */
export const isStaleBytecode = (path: string): boolean =>
  path.includes("__pycache__") &&
  (packageFolderOf(path) === undefined || /__pycache__\/_[^/]*editable/.test(path));
