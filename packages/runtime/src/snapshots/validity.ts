/** Says when a run may be copied, and which code a snapshot on disk is good for. */
import { createHash, randomUUID } from "node:crypto";
import type { LoadedPlugin, Registry } from "../registry.ts";
import type { RunSetup } from "../setup/run-setup.ts";

/** The build puts a hash of all the bundled code in the place of these words. */
const BUILD = "hash of the build";
/** Source files may change at any time, so what is run from them trusts only the snapshots of its own process. */
const CODE = BUILD.includes(" ") ? randomUUID() : BUILD;

/** A replay runs these four kinds again. What a memory strategy, a model or a source did is taken from the journal. */
function isReplayed({ environments, scaffolds, guards, detectors }: LoadedPlugin): boolean {
  return [environments, scaffolds, guards, detectors].some((offered) => offered?.length);
}

/** A plugin may keep state where no snapshot can see it, as in a closure, unless it has promised not to. */
export function allowsSnapshots({ plugins }: Registry): boolean {
  return plugins.filter(isReplayed).every((plugin) => plugin.isBuiltIn || plugin.allowsSnapshots);
}

/**
 * Gives a key for all that a run's state depends on beside its journals. Gives undefined if no snapshot may be stored,
 * which includes the case of a plugin that was given as an object, since nothing would show that it has changed.
 */
export function snapshotKey(id: string, { detectors }: RunSetup, registry: Registry): string | undefined {
  const added = registry.plugins.filter(({ isBuiltIn }) => !isBuiltIn);
  if (!allowsSnapshots(registry) || added.some((plugin) => isReplayed(plugin) && !plugin.hash))
    return undefined;
  // Every plugin counts, since a replay refuses an ancestor whose memory strategy is no longer loaded.
  const plugins = added.map(({ name, hash }) => [name, hash]);
  const parts = [CODE, process.version, id, plugins, detectors.map(({ name }) => name)];
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 16);
}
