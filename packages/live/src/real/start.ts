/** Opens a real business from its owner's file, or reopens it. */
import { existsSync } from "node:fs";
import { parse } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { BadInput, type Json, type Plugin, quote } from "@longhaul/core";
import {
  isLive,
  isOutside,
  journalPath,
  type RunConfig,
  type RunFolder,
  type RunSummary,
  readHeader,
  readJournal,
  runFolder,
} from "@longhaul/journal";
import {
  checkInput,
  type Host,
  namesSpendingLimit,
  type RunInput,
  resumeRun,
  startRun,
  withLiveRunLock,
  withPath,
} from "@longhaul/runtime";
import * as Effect from "effect/Effect";
import { openingOf } from "./file.ts";
import { LiveFileLoader } from "./file-loader.ts";
import { keepOpen } from "./keep-open.ts";
import { RealWorld } from "./real-world.ts";

export interface LiveRequest {
  /** The path of the owner's file. */
  readonly config: string;
  /** The run's id. When left out it is the file's `id`, or else the file's name. */
  readonly id?: string | undefined;
  /** Values by path in the run configuration, such as `model`. */
  readonly changes?: Readonly<Record<string, Json>> | undefined;
}

/** Makes a host that has these plugins beside the user's. */
type HostFactory = (morePlugins: ReadonlyArray<Plugin>) => Promise<Host>;

/** Plays a real business until it finishes, reaches its cost limit or the host's signal aborts. */
export async function runLive(
  environment: string,
  request: LiveRequest,
  makeHost: HostFactory,
): Promise<RunSummary> {
  const { registry, runsDir, warn = () => {} } = await makeHost([]);
  const loader = new LiveFileLoader(request.config, registry.environment(environment));
  const file = loader.load();
  const folder = runFolder(runsDir, request.id ?? file.id ?? parse(request.config).name);
  const isNew = journalPath(folder) === undefined;
  // A business that is reopened stays in the version that it opened with.
  if (!isNew) registry.pinVersions([(await readHeader(folder)).config.environment]);
  const input = Object.entries(request.changes ?? {}).reduce<unknown>(
    (tree, [path, value]) => withPath(tree, path, value),
    { ...openingOf(file, isNew), environment },
  ) as RunInput;
  const config = loader.withLine(() => checkInput(input, registry));
  if (isOutside(config.model))
    throw new BadInput({ message: "A live run needs a model, not an outside player." });
  if (isNew && !existsSync(file.sales.folder))
    throw new BadInput({ message: `There is no sales folder ${file.sales.folder}.` });

  const world = new RealWorld({ folder, load: () => loader.load(), warn });
  try {
    const host = withWorldWatching(await makeHost([{ name: "live", sources: [world] }]), world);
    if (isNew) await world.check();
    return await withLiveRunLock(folder, async () => {
      const first = isNew
        ? await startRun(input, folder.id, host).catch((cause: unknown) => loader.rethrowWithLine(cause))
        : await reopen(folder, config, namesSpendingLimit(input.limits), world, host);
      return Effect.runPromise(keepOpen(first, host));
    });
  } finally {
    world.close();
  }
}

/** The real world is shown each new record, because nothing counts as taken in until it is in the journal. */
function withWorldWatching(host: Host, world: RealWorld): Host {
  return {
    ...host,
    onRecord(record, summary) {
      world.see(record, true);
      host.onRecord?.(record, summary);
    },
  };
}

/** Resumes a stored business. It takes the limits that the file now has, and keeps the rest of its configuration. */
async function reopen(
  folder: RunFolder,
  wanted: RunConfig,
  hasSpendingLimit: boolean,
  world: RealWorld,
  host: Host,
): Promise<RunSummary> {
  const header = await readHeader(folder);
  let { config } = header;
  if (!isLive(config) || config.environment !== wanted.environment)
    throw new BadInput({
      message: `Run "${folder.id}" is not a live run of ${wanted.environment}. Choose another id.`,
    });
  for await (const lines of readJournal(folder)) {
    for (const { record } of lines) {
      world.see(record, false);
      if (record.type === "limits") config = { ...config, limits: record.limits };
    }
  }
  const now = {
    ...wanted,
    limits: config.limits,
    settings: { ...wanted.settings, startDate: config.settings.startDate },
  };
  const changed = (Object.keys({ ...config, ...now }) as Array<keyof typeof now>).filter(
    (key) => !isDeepStrictEqual(config[key], now[key]),
  );
  if (changed.length > 0)
    host.warn?.(
      `Run "${folder.id}" keeps the ${changed.map((key) => quote(key)).join(" and ")} that it opened with.`,
    );
  const lifted = Object.fromEntries(Object.keys(config.limits).map((name) => [name, null]));
  const limits = { ...(!hasSpendingLimit && header.defaultLimits), ...wanted.limits };
  const isSame = isDeepStrictEqual(config.limits, limits);
  return resumeRun(folder.id, isSame ? {} : { limits: { ...lifted, ...limits } }, host);
}
