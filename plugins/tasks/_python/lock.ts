/** What Poetry's and uv's lock files have in common, and whether one stands for the manifests beside it. */
import { posix } from "node:path";
import {
  type Coverage,
  ECOSYSTEMS,
  GraphBuilder,
  type Installed,
  readParsed,
  type Site,
  type Toolchain,
} from "../_kit/mod.ts";
import { accepts } from "./ranges.ts";
import { type Requirement, requirementsIn } from "./requirements.ts";

const { canonical } = ECOSYSTEMS.PyPI;

export interface PythonPackage {
  name: string;
  /** Empty for a project of the repository's own. */
  version: string;
  /** It is not from the public index. */
  private: boolean;
  /** It is from an index, and not from a repository, a file or a folder. */
  indexed: boolean;
  /** `version` is given where several are locked, and `range` where the lock file keeps it. */
  needs: { name: string; version?: string; range?: string }[];
}

export interface PythonLock {
  file: string;
  packages: PythonPackage[];
  /** The folders of the projects whose every requirement is locked. */
  projects: string[];
  /** The folders that are installed as packages, without what developing them needs. */
  linked: string[];
}

/** The parts of a toolchain that only read the lock file, and so run no program. */
export function readingLock(read: (site: Site) => PythonLock): Omit<Toolchain, "test"> {
  return {
    ecosystem: "PyPI",
    readsLockFile: true,
    resolve(site, coverage) {
      const lock = site.cached(read);
      if (coverage) checkManifests(site, lock, coverage);
      return Promise.resolve(graphOf(site, lock));
    },
    privateIn(site) {
      const names = new Set(site.cached(read).packages.filter((each) => each.private).map(({ name }) => name));
      return (name) => names.has(name);
    },
  };
}

function graphOf(site: Site, { packages, projects }: PythonLock): Installed[] {
  const published = packages.filter(({ version }) => version);
  const byName = Map.groupBy(published, ({ name }) => canonical(name));
  const graph = new GraphBuilder();
  /** Where several versions are locked, each for other environments, a range tells which of them it means. */
  function matching({ name, version, range = "*" }: PythonPackage["needs"][number]): PythonPackage[] {
    const all = byName.get(canonical(name)) ?? [];
    return all.length < 2
      ? all
      : all.filter((each) => version ? each.version === version : accepts(range, each.version));
  }
  for (const { name, version, needs } of published) {
    graph.add(name, version);
    for (const need of needs) {
      for (const each of matching(need)) {
        graph.add(each.name, each.version, { name, version, direct: false, range: need.range });
      }
    }
  }
  for (const manifest of projects.map((folder) => posix.join(folder, "pyproject.toml"))) {
    for (const need of readParsed(site, manifest, requirementsIn).all) {
      for (const each of matching(need)) {
        graph.add(each.name, each.version, { name: manifest, direct: true, range: need.range });
      }
    }
  }
  return graph.build();
}

function checkManifests(site: Site, { file, packages, projects, linked }: PythonLock, coverage: Coverage): void {
  coverage.cover(file);
  const byName = Map.groupBy(packages, ({ name }) => canonical(name));
  const overridden = readParsed(site, "pyproject.toml", requirementsIn).overrides.map(({ name }) => name);

  function mismatchOf({ name, range, conditional }: Requirement): string | undefined {
    const locked = byName.get(name);
    if (overridden.includes(name) || locked?.some(({ indexed, version }) => !indexed || accepts(range, version))) {
      return;
    }
    if (conditional) return;
    return locked ? `has ${name} ${locked[0]!.version}, where ${range} is asked for` : `lacks ${name}`;
  }

  for (const path of site.manifests.filter((each) => posix.basename(each) === "pyproject.toml")) {
    const folder = posix.dirname(path);
    const all = requirementsOrNone(site, path);
    const isLocked = (each: Requirement): boolean =>
      projects.includes(folder) || (linked.includes(folder) && !each.development);
    if (!all?.every(isLocked)) continue;
    const problem = all.map(mismatchOf).find(Boolean);
    // With no requirement and no place in the lock file, it may still compute them when it is built.
    if (all.length === 0 && !projects.includes(folder) && /^dynamic\b.*dependencies/m.test(site.read(path)!)) continue;
    if (!problem) coverage.cover(path);
    else if (folder === ".") coverage.stale = `${file} is out of date: it ${problem}`;
    else coverage.miss(path, `${file} ${problem}`);
  }
}

function requirementsOrNone(site: Site, path: string): Requirement[] | undefined {
  try {
    return readParsed(site, path, requirementsIn).all;
  } catch {
    // A file that cannot be read stays a gap.
    return undefined;
  }
}
