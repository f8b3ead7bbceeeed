/** A `fetch` that gives up when no byte has come for a while. A keep-alive counts as a sign of life. */
export function fetchWithIdleTimeout(idleMs: number): typeof fetch {
  return async (input, init) => {
    const idle = new AbortController();
    const timer = setTimeout(
      () => idle.abort(new Error(`Nothing came for ${idleMs / 1000} s.`)),
      idleMs,
    ).unref();
    const stop = (): void => clearTimeout(timer);
    init?.signal?.addEventListener("abort", stop, { once: true });
    const response = await fetch(input, {
      ...init,
      signal: AbortSignal.any([idle.signal, ...(init?.signal ? [init.signal] : [])]),
    });
    const watched = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        timer.refresh();
        controller.enqueue(chunk);
      },
      flush: stop,
    });
    return new Response(response.body?.pipeThrough(watched), response);
  };
}
