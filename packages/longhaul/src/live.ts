import { existsSync, statSync } from "node:fs";
import { dirname, parse } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { BadInput, type Environment, type Json, quote } from "@longhaul/core";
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
import type { LiveFile, RealWorld } from "@longhaul/live/real";
import * as runtime from "@longhaul/runtime";
import { hostFor, type Options } from "./host.ts";

export interface LiveOptions extends Options {
  /** The path of the owner's file. */
  readonly config: string;
  /** In place of the file's, or else its name. */
  readonly id?: string | undefined;
  /** Values by path in the run configuration, such as `model`. */
  readonly changes?: Readonly<Record<string, Json>> | undefined;
}

/** Between looks at whether a person has answered, and between tries after an outage. */
const PAUSE_MS = { person: 2000, outage: 60_000, longest: 86_400_000 };

/**
 * Opens a real business, or goes on with it, until it finishes, reaches its cost limit or `signal`
 * aborts. The mail servers are those in `LIVE_IMAP_URL` and `LIVE_SMTP_URL`.
 */
export async function live(environment: string, options: LiveOptions): Promise<RunSummary> {
  const { RealWorld, openingOf } = await import("@longhaul/live/real");
  const plain = await hostFor(options);
  const { load, blame } = await loaderOf(options.config, plain.registry.environment(environment));
  const file = load();
  const folder = runFolder(plain.runsDir, options.id ?? file.id ?? parse(options.config).name);
  const isNew = journalPath(folder) === undefined;
  // A business that is reopened stays in the version that it opened with.
  if (!isNew) plain.registry.pinVersions([(await readHeader(folder)).config.environment]);
  const given = { ...openingOf(file, isNew), environment };
  const input = Object.entries(options.changes ?? {}).reduce<unknown>(
    (tree, [path, value]) => runtime.withPath(tree, path, value),
    given,
  );
  const config = await Promise.resolve()
    .then(() => runtime.checkInput(input, plain.registry))
    .catch(blame);
  if (isOutside(config.model))
    throw new BadInput({ message: "A live run needs a model, not an outside player." });
  if (isNew && !existsSync(file.sales.folder))
    throw new BadInput({ message: `There is no sales folder ${file.sales.folder}.` });

  const world = new RealWorld({ folder, load, warn: (message) => plain.warn?.(message) });
  try {
    const host = await hostFor({
      ...options,
      plugins: [...(options.plugins ?? []), { name: "live", sources: [world] }],
      onRecord(record, summary) {
        world.see(record, true);
        options.onRecord?.(record, summary);
      },
    });
    if (isNew) await world.check();
    const begin = (): Promise<RunSummary> =>
      isNew
        ? runtime.startRun(input as runtime.RunInput, folder.id, host).catch(blame)
        : reopen(folder, config, runtime.namesSpendingLimit((input as runtime.RunInput).limits), world, host);
    return await runtime.withDesk(folder, async () => keepOpen(await begin(), host));
  } finally {
    world.close();
  }
}

async function loaderOf(
  path: string,
  environment: Environment,
): Promise<{ load: () => LiveFile; blame: (cause: unknown) => never }> {
  const [{ readLiveFile }, { readStudyFile }] = await Promise.all([
    import("@longhaul/live/real"),
    import("@longhaul/studies"),
  ]);
  let written = readStudyFile(path, "live");
  let loaded: { readonly version: number | undefined; readonly file: LiveFile } | undefined;
  const blame = (cause: unknown): never => {
    throw cause instanceof BadInput ? written.blame(cause.message) : cause;
  };
  function load(): LiveFile {
    const version = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
    if (loaded && loaded.version === version) return loaded.file;
    written = readStudyFile(path, "live");
    try {
      loaded = { version, file: readLiveFile(written.content, environment, dirname(path)) };
      return loaded.file;
    } catch (cause) {
      return blame(cause);
    }
  }
  return { load, blame };
}

async function reopen(
  folder: RunFolder,
  wanted: RunConfig,
  namesSpendingLimit: boolean,
  world: RealWorld,
  host: runtime.Host,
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
  const limits = { ...(!namesSpendingLimit && header.defaultLimits), ...wanted.limits };
  const isSame = isDeepStrictEqual(config.limits, limits);
  return runtime.resumeRun(folder.id, isSame ? {} : { limits: { ...lifted, ...limits } }, host);
}

/** Where another run would wait to be resumed, a business has to carry on by itself. */
async function keepOpen(first: RunSummary, host: runtime.Host): Promise<RunSummary> {
  const { signal, runsDir, warn = () => {} } = host;
  const pause = (ms: number): Promise<void> => sleep(ms, undefined, { signal }).catch(() => {});
  let summary = first;
  let outageMs = PAUSE_MS.outage;
  const isAsked = async (): Promise<boolean> =>
    (await runtime.openTasks(runsDir, warn)).some(({ id, run }) => run === summary.id && /:\d+$/.test(id));
  while (summary.status === "paused" && !signal?.aborted && summary.endReason !== runtime.COST_LIMIT) {
    if (summary.endReason === runtime.AWAITS_PERSON) {
      warn("A guard has asked a person, and the business waits for the answer: longhaul tasks");
      do await pause(PAUSE_MS.person);
      while (!signal?.aborted && (await isAsked()));
    } else {
      warn(`The business is paused, and will try again by itself: ${summary.endReason}`);
      await pause(outageMs);
    }
    const before = summary;
    if (!signal?.aborted) summary = await runtime.resumeRun(summary.id, {}, host);
    // A try that was paid for and got nowhere, as when the provider refuses, must not be repeated each minute.
    if (summary.turns > before.turns) outageMs = PAUSE_MS.outage;
    else if (summary.inputTokens > before.inputTokens) outageMs = Math.min(2 * outageMs, PAUSE_MS.longest);
  }
  return summary;
}
