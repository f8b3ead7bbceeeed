/*
 * People copy, rename and delete the folders of runs, and a run's own tables cannot know of that.
 * This is the one place that says what those changes mean, for the tables, the exports and the viewer.
 */
import { groupBy, quote } from "@longhaul/core";
import { uidOf } from "@longhaul/journal";
import type { HeadedRun } from "./headers.ts";

/** The columns of `runs` that say which run a folder holds. */
export type Identity = {
  readonly run_id: string;
  readonly uid: string;
  readonly parent_run_id: string | null;
  readonly parent_uid: string | null;
  /** The start time, as ISO text in UTC. */
  readonly started_at: string;
  readonly study: string | null;
  readonly turns: number;
  readonly status: string;
};

export interface Corrections {
  /** For each folder that holds a run which counts under another id, that id. */
  readonly copies: ReadonlyMap<string, string>;
  /** The runs that have left their studies by being renamed. */
  readonly setAside: ReadonlySet<string>;
  /** For each fork whose parent no longer has the id that it had, what to show instead. */
  readonly parents: ReadonlyMap<string, string>;
}

/** How the ids that a study gives out end. A folder that was renamed seldom ends so. */
const STUDY_ID = /-[\da-f]{8}-(?:s\d+(?:-r\d+)?|t\d+)$/;

/**
 * Works out the corrections for these runs. `others` are runs that need no corrections, but may be the
 * parents of these.
 */
export function correctionsOf(
  runs: ReadonlyArray<Identity>,
  others: ReadonlyArray<Identity> = [],
): Corrections {
  const all = [...others, ...runs];
  const counted = new Map(
    [others, runs].flatMap((some) =>
      [...groupBy(some, ({ uid }) => uid)].map(
        ([uid, same]) => [uid, same.toSorted(furthestFirst)[0] as Identity] as const,
      ),
    ),
  );
  const countedId = (uid: string | null | undefined): string | undefined => counted.get(uid ?? "")?.run_id;
  const copies = new Map(
    runs.flatMap(({ run_id: id, uid }) =>
      countedId(uid) === id ? [] : [[id, countedId(uid) ?? id] as const],
    ),
  );

  // A study knows its runs by their ids, so it plays a renamed one again.
  const placed = new Set(
    runs.filter(({ run_id: id, study }) => id.replace(STUDY_ID, "") === study).map(({ uid }) => uid),
  );
  const setAside = runs.filter(({ study, uid }) => study !== null && !placed.has(uid));

  const byId = new Map(all.map((run) => [run.run_id, run]));
  const parents = runs.flatMap(({ run_id: id, parent_run_id: named, parent_uid, started_at }) => {
    if (named === null) return [];
    // A fork of format 1 does not have its parent's uid, but no run that began after it can be its parent.
    const namesake = byId.get(named);
    const uid = parent_uid ?? (namesake && namesake.started_at <= started_at ? namesake.uid : undefined);
    const present = countedId(uid) ?? `${named} (deleted)`;
    return present === named ? [] : [[id, present] as const];
  });
  return { copies, setAside: new Set(setAside.map(({ run_id: id }) => id)), parents: new Map(parents) };
}

export function copyWarning(copy: string, counted: string): string {
  return `Left out run ${quote(copy)}. It is a copy of ${quote(counted)}, which has played at least as far.`;
}

/** Gives a run's identity. Without its `progress`, the run is taken to have only just begun. */
export function identityOf(
  { folder, header }: HeadedRun,
  progress?: { readonly turns: number | null; readonly status: string },
): Identity {
  const { study, parent, wall } = header;
  return {
    run_id: folder.id,
    uid: uidOf(header),
    parent_run_id: parent?.id ?? null,
    parent_uid: wall.parentUid ?? null,
    started_at: wall.at,
    study: study?.name ?? null,
    turns: progress?.turns ?? 0,
    status: progress?.status ?? "running",
  };
}

function furthestFirst(a: Identity, b: Identity): number {
  const isFinished = ({ status }: Identity): number => Number(status === "finished");
  return (
    b.turns - a.turns ||
    isFinished(b) - isFinished(a) ||
    a.run_id.length - b.run_id.length ||
    (a.run_id < b.run_id ? -1 : 1)
  );
}
