import { messageOf, Unavailable } from "@longhaul/core";
import { JournalWriter, type RunFolder } from "@longhaul/journal";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import type { EncodedRecord } from "./machine/replay-log.ts";

const unwritable = (cause: unknown): Unavailable =>
  new Unavailable({ message: `Cannot write the journal: ${messageOf(cause)}` });

/** The service that writes a run's records. */
export class Journal extends Context.Service<
  Journal,
  { append(entries: ReadonlyArray<EncodedRecord>): Effect.Effect<void, Unavailable> }
>()("longhaul/Journal") {
  static layerRelay(relay: (entries: ReadonlyArray<EncodedRecord>) => Promise<void>): Layer.Layer<Journal> {
    return Layer.succeed(Journal, {
      append: (entries) => Effect.tryPromise({ try: () => relay(entries), catch: unwritable }),
    });
  }

  static layerFile(folder: RunFolder): Layer.Layer<Journal, Unavailable> {
    return Layer.effect(
      Journal,
      Effect.gen(function* () {
        const writer = yield* Effect.acquireRelease(
          Effect.tryPromise({ try: () => JournalWriter.open(folder), catch: unwritable }),
          (opened) => Effect.sync(() => opened.close()),
        );
        // A failed write may have left half a line, and anything after that would be damage.
        let fault: Unavailable | undefined;
        const append = (entries: ReadonlyArray<EncodedRecord>): Effect.Effect<void, Unavailable> =>
          fault
            ? Effect.fail(fault)
            : Effect.try({
                try: () => writer.append(entries.map((entry) => entry.text).join("")),
                catch: (cause) => (fault = unwritable(cause)),
              });
        return { append };
      }),
    );
  }
}
