/** Versions 5 and 6 of pnpm's lock file, which pnpm wrote up to its own version 8. */
import { SECTIONS } from "./manifest.ts";
import type { PnpmLock, Sections, Wanted } from "./pnpm_lock.ts";

/** Version 5 keeps the ranges apart, in `specifiers`. */
type Importer = Sections<string | Wanted> & { specifiers?: Record<string, string> };
type Package = Sections<string> & { name?: string; version?: string; resolution?: { tarball?: string } };

/** A project with no workspace is its own importer. */
export interface OlderLock extends Importer {
  lockfileVersion: string;
  importers?: Record<string, Importer>;
  /** By "/name/version_peers" in version 5, and by "/name@version(peers)" in version 6. */
  packages?: Record<string, Package>;
}

/** The same packages and edges, in the shape of version 9. */
export function modernised(lock: OlderLock): PnpmLock {
  const { lockfileVersion, importers = { ".": lock }, packages = {} } = lock;

  /** "name@version" for a key of `packages`, and a bare version for a reference that is one. */
  function idOf(key: string): string {
    const { name, version, resolution } = packages[key] ?? {};
    if (name && version && !(resolution && "directory" in resolution)) return `${name}@${version}`;
    const parts = /^[^/:]*\/((?:@[^/]+\/)?[^/@]+)[/@](\d[^_(]*)/.exec(key);
    return /^\d[^_(]*/.exec(key)?.[0] ?? (parts ? `${parts[1]}@${parts[2]}` : "link:");
  }

  function mapSections<From, To>(holder: Sections<From>, change: (value: From, key: string) => To): Sections<To> {
    return Object.fromEntries(SECTIONS.map((section) => {
      const entries = Object.entries(holder[section] ?? {}).map(([key, value]) => [key, change(value, key)]);
      return [section, Object.fromEntries(entries)];
    }));
  }

  const modern: Required<Omit<PnpmLock, "overrides" | "catalogs">> = {
    lockfileVersion,
    importers: {},
    packages: {},
    snapshots: {},
  };
  for (const [folder, importer] of Object.entries(importers)) {
    modern.importers[folder] = mapSections(
      importer,
      (wanted, key) =>
        typeof wanted === "string"
          ? { specifier: importer.specifiers?.[key] ?? "*", version: idOf(wanted) }
          : { ...wanted, version: idOf(wanted.version) },
    );
  }
  for (const [key, entry] of Object.entries(packages)) {
    modern.packages[idOf(key)] = entry;
    modern.snapshots[`${idOf(key)}(${key})`] = mapSections(entry, idOf);
  }
  return modern;
}
