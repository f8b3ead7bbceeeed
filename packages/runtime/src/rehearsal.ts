/** Plays a configuration with scripted players standing in for its models. It calls nobody and writes nothing. */
import { setImmediate as nextTurnOfLoop } from "node:timers/promises";
import { type Model, type ModelRequest, toMajor, Unavailable } from "@longhaul/core";
import {
  endingLimits,
  isScripted,
  type JournalRecord,
  lastDayOf,
  type Parent,
  type RecordOf,
  type RunConfig,
  withoutHarnesses,
} from "@longhaul/journal";
import type { Host } from "./host.ts";
import { playable, replyRecord, wallNow } from "./inputs.ts";
import type { Arrival, Awaited } from "./machine/pending-requests.ts";
import type { EncodedRecord } from "./machine/replay-log.ts";
import { fetchOutsideRun, replyOutsideRun } from "./outside.ts";
import { restoreSetup } from "./setup/run-setup.ts";
import { beginRun } from "./snapshots/starting-point.ts";

/** The operator that stands in for a model, and whose score is 1 on the common scale. */
export const REFERENCE = "scripted";

export interface Rehearsal {
  readonly config: RunConfig;
  /** The turn of a stored run that it goes on from, if any. */
  readonly parent?: Pick<Parent, "id" | "turn" | "isHandover"> | undefined;
  /** This is told of each call, with the model that a real run would have asked. */
  readonly onCall?: (
    model: string,
    request: ModelRequest,
    reply: Pick<RecordOf<"reply">, "parts" | "usage">,
  ) => void;
}

/** How the first seat ended, in major units. */
export interface Rehearsed {
  readonly score: number;
  readonly netWorth: number | null;
}

/** The event loop gets a turn after this many calls, so that Ctrl-C is heard. */
const CALLS_BETWEEN_BREAKS = 50;

/** Rejects with `Unavailable` if the run needs what no script can give, or if the host's signal aborts. */
export async function rehearse({ config, parent, onCall }: Rehearsal, host: Host): Promise<Rehearsed> {
  if (lastDayOf(config) === undefined && Object.keys(endingLimits(config.limits)).length === 0)
    throw new Unavailable({ message: "The run has no last day and no limit, so it would never finish." });
  const { registry, countTokens } = host;
  const { embeddings: _, ...byKeywords } = withoutHarnesses(config);
  const whole = restoreSetup(byKeywords, registry);
  // Findings change the play only through guards.
  const setup = whole.guards.length > 0 ? whole : { ...whole, detectors: [] };
  const operators = registry.operators(setup.environment);

  function standInFor(model: string): Model {
    const name = isScripted(model) ? model : REFERENCE;
    const operator = operators.find((each) => each.name === name);
    if (operator) return operator;
    throw new Unavailable({ message: `${config.environment} has no player "${name}".` });
  }

  async function answerTo(awaited: Awaited): Promise<Arrival> {
    const wall = wallNow();
    if (awaited.to === "person")
      return { type: "answer", request: awaited.id, value: { approved: true, note: "" }, wall };
    if (awaited.to !== "model") {
      // A business's own sources, such as its mail reader, are among its rules. Another plugin's may store what it is sent.
      const name = awaited.to === "source" ? awaited.source : "embeddings";
      const source =
        setup.environment.sources?.find((each) => each.name === name) ??
        registry.sources.all.find((each) => each.name === name && each.isLocal);
      if (!source || awaited.to !== "source")
        throw new Unavailable({
          message: `It would ask the source "${name}", which is not the business's own.`,
        });
      return {
        type: "answer",
        request: awaited.id,
        value: await fetchOutsideRun(source, awaited.request),
        wall,
      };
    }
    const request = awaited.request();
    const reply = await replyOutsideRun(standInFor(awaited.model), request, { warn() {} });
    const record = playable(replyRecord(awaited, reply, config, countTokens), setup, countTokens);
    onCall?.(awaited.model, request, record);
    return { ...record, wall };
  }

  const [firstSeat] = config.seats?.map(({ name }) => name) ?? setup.seats.keys();
  let lastDay: RecordOf<"day"> | undefined;
  let finish: RecordOf<"finished"> | undefined;
  function see(record: JournalRecord): void {
    if (record.type === "day" && record.seat === firstSeat) lastDay = record;
    if (record.type === "finished") finish = record;
  }
  const take = (entries: ReadonlyArray<EncodedRecord>): void => entries.forEach(({ record }) => see(record));

  const { run, records } = await beginRun(setup, parent, host);
  take(records);
  for (let calls = 1; run.awaiting[0]; calls++) {
    if (calls % CALLS_BETWEEN_BREAKS === 0) await nextTurnOfLoop();
    if (host.signal?.aborted) throw new Unavailable({ message: "It was interrupted." });
    take(run.apply(await answerTo(run.awaiting[0])));
  }
  const { scores } = finish as RecordOf<"finished">;
  return {
    score: toMajor(scores[firstSeat as string] as number),
    netWorth: lastDay?.netWorth === undefined ? null : toMajor(lastDay.netWorth),
  };
}
