import {
  type Eventually,
  type Json,
  type Model,
  ModelReply,
  type ModelRequest,
  messageOf,
  type Source,
  Unavailable,
} from "@longhaul/core";
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Predicate from "effect/Predicate";
import * as Schema from "effect/Schema";
import type { Registry } from "./registry.ts";
import type { RunSetup } from "./setup.ts";

export class Models extends Context.Service<
  Models,
  { reply(model: string, request: ModelRequest): Effect.Effect<ModelReply, Unavailable> }
>()("longhaul/Models") {}

export class Sources extends Context.Service<
  Sources,
  { fetch(source: string, request: Json): Effect.Effect<Json, Unavailable> }
>()("longhaul/Sources") {}

/** The models and sources that the plugins offer. */
export function layerOutside(registry: Registry, { environment }: RunSetup): Layer.Layer<Models | Sources> {
  const connected = new Map<string, Model>();
  const modelNamed = (name: string): Model => {
    const model = connected.get(name) ?? registry.model(name, environment);
    connected.set(name, model);
    return model;
  };
  const sourceNamed = (name: string): Source =>
    environment.sources?.find((source) => source.name === name) ?? registry.sources.get(name);
  return Layer.mergeAll(
    Layer.succeed(Models, {
      reply: (name, request) => obtain(name, ModelReply, () => modelNamed(name).reply(request)),
    }),
    Layer.succeed(Sources, {
      fetch: (name, request) => obtain(name, Schema.Json, () => sourceNamed(name).fetch(request)),
    }),
  );
}

/** Puts a question to a model outside any run. Rejects with `Unavailable` when it cannot answer. */
export function askOnce(
  model: Model,
  { briefing, text }: { readonly briefing: string; readonly text: string },
): Promise<ModelReply> {
  const request = { briefing, messages: [{ role: "user", text }], tools: [], options: {}, seed: "" } as const;
  return Effect.runPromise(obtain(model.name, ModelReply, () => model.reply(request)));
}

/** However a plugin answers or fails, gives a value that can be journaled or a reason to pause. */
function obtain<A>(
  name: string,
  schema: Schema.Decoder<A>,
  get: () => Eventually<unknown>,
): Effect.Effect<A, Unavailable> {
  const unavailable = (cause: unknown): Effect.Effect<never, Unavailable> =>
    Effect.fail(new Unavailable({ message: `${name}: ${messageOf(cause)}` }));
  return Effect.suspend((): Effect.Effect<unknown, unknown> => {
    const result = get();
    if (Effect.isEffect(result)) return result as Effect.Effect<unknown, unknown>;
    return Predicate.isPromiseLike(result) ? Effect.promise(() => result) : Effect.succeed(result);
  }).pipe(
    // Through JSON, so that the run acts on exactly what a replay will read.
    Effect.flatMap((value) => Schema.decodeUnknownEffect(schema)(JSON.parse(JSON.stringify(value ?? null)))),
    Effect.catch(unavailable),
    Effect.catchDefect(unavailable),
  );
}
