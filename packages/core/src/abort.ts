import * as Effect from "effect/Effect";

/** Waits until the signal aborts. Without a signal it waits for ever. */
export function whenAborted(signal: AbortSignal | undefined): Effect.Effect<void> {
  return Effect.callback((resume) => {
    const finish = (): void => resume(Effect.void);
    if (signal?.aborted) return finish();
    signal?.addEventListener("abort", finish, { once: true });
    return Effect.sync(() => signal?.removeEventListener("abort", finish));
  });
}
