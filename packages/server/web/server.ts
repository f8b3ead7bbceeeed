import { useEffect, useState } from "preact/hooks";

const POLL_MS = 2000;

/** Keeps the token from the link that the server printed, so that later visits need no such link. */
export function keepToken(): void {
  const token = /^#token=([\w-]+)/.exec(location.hash)?.[1];
  if (token === undefined) return;
  localStorage.setItem("token", token);
  history.replaceState(null, "", "#/");
}

/** Calls the server, with a POST if there is a body. Rejects with the server's own message. */
export async function ask<Answer>(path: string, body?: object, signal?: AbortSignal): Promise<Answer> {
  const headers = { authorization: `Bearer ${localStorage.getItem("token")}` };
  const post = body && { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, { signal, ...post }).catch((cause: unknown) => {
    throw new Error(
      signal?.aborted ? "Cancelled." : "The server does not answer. Is longhaul view still running?",
      { cause },
    );
  });
  const answer = (await response.json()) as Answer;
  if (!response.ok) throw new Error((answer as { error: string }).error);
  return answer;
}

export interface Loaded<Answer> {
  readonly data?: Answer;
  readonly error?: string;
}

/**
 * Fetches data, and keeps the last answer until the next is in. It fetches again for as long as `isChanging`
 * says so, and when `version` changes.
 */
export function useData<Answer>(
  path: string | undefined,
  isChanging?: (answer: Answer) => boolean,
  version?: unknown,
): Loaded<Answer> {
  const [loaded, setLoaded] = useState<Loaded<Answer>>({});
  useEffect(() => {
    const stop = new AbortController();
    async function load(from: string): Promise<void> {
      let isDue = true;
      while (isDue && !stop.signal.aborted) {
        const next = await ask<Answer>(from, undefined, stop.signal).then(
          (data): Loaded<Answer> => ({ data }),
          ({ message }: Error): Loaded<Answer> => ({ error: message }),
        );
        if (!stop.signal.aborted) setLoaded(next);
        isDue = isChanging !== undefined && (next.data === undefined || isChanging(next.data));
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      }
    }
    if (path === undefined) setLoaded({});
    else void load(path);
    return () => stop.abort();
  }, [path, version]);
  return loaded;
}

export interface Action {
  readonly isBusy: boolean;
  readonly error: string | undefined;
  run(act: () => Promise<unknown>): void;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ isBusy: false, error: undefined });
  function run(act: () => Promise<unknown>): void {
    setState({ isBusy: true, error: undefined });
    act().then(
      () => setState({ isBusy: false, error: undefined }),
      ({ message }: Error) => setState({ isBusy: false, error: message }),
    );
  }
  return { ...state, run };
}
