import { type IncomingMessage, request as overHttp } from "node:http";
import { request as overHttps } from "node:https";
import { ReadableStream } from "node:stream/web";

/** Those that keep the method and the body. */
const REDIRECTS = new Set([307, 308]);
const MOST_REDIRECTS = 5;

/**
 * The part of `fetch` that the providers' SDKs use. It gives up when no byte has come for `idleMs`, which may
 * be longer than the 300 s that Node's own allows. It also spares each request several web streams.
 */
export function poster(idleMs: number): typeof fetch {
  function send(url: URL, { method, headers, body, signal }: RequestInit): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      const options = { method, headers: headers as Record<string, string>, signal: signal ?? undefined };
      let answer: IncomingMessage | undefined;
      const request = (url.protocol === "https:" ? overHttps : overHttp)(url, {
        ...options,
        timeout: idleMs,
      });
      request
        .on("response", (response) => resolve((answer = response)))
        .on("timeout", () => (answer ?? request).destroy(new Error(`Nothing came for ${idleMs / 1000} s.`)))
        .on("error", reject)
        .end(body);
    });
  }

  return async (address, init = {}) => {
    const url = new URL(address);
    let answer = await send(url, init);
    for (let count = 0; REDIRECTS.has(answer.statusCode ?? 0) && count < MOST_REDIRECTS; count++) {
      const target = new URL(answer.headers.location ?? "", url);
      // The key is for this host alone, and must not leave TLS.
      if (target.hostname !== url.hostname || (target.protocol !== "https:" && target.origin !== url.origin))
        break;
      answer.resume();
      answer = await send(target, init);
    }
    const headers = Object.entries(answer.headers).map(
      ([name, value]) => [name, String(value)] as [string, string],
    );
    // Given the message itself, Node 20's `Response` throws out of turn when its reader stops early.
    return new Response(ReadableStream.from(answer), {
      status: answer.statusCode,
      statusText: answer.statusMessage,
      headers,
    });
  };
}
