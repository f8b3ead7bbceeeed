import { type IncomingMessage, request as overHttp } from "node:http";
import { request as overHttps } from "node:https";
import { ReadableStream } from "node:stream/web";
import { proxyFor } from "./proxy.ts";

/** Those that keep the method and the body. */
const REDIRECTS = new Set([307, 308]);
const MOST_REDIRECTS = 5;

interface Answer {
  readonly message: IncomingMessage;
  readonly chunks: AsyncIterable<Uint8Array>;
}

/** A request was sent in full, and then nothing came. Its model may have been thinking all that time. */
export class Silence extends Error {}

/**
 * The part of `fetch` that the providers' SDKs use. It gives up when no byte has come for `idleMs`, which may
 * be longer than the 300 s that Node's own allows. It also spares each request several web streams.
 */
export function poster(idleMs: () => number): typeof fetch {
  async function send(url: URL, { method, headers, body, signal }: RequestInit): Promise<Answer> {
    const options = { method, headers: headers as Record<string, string>, signal: signal ?? undefined };
    const request = (url.protocol === "https:" ? overHttps : overHttp)(url, {
      ...options,
      agent: await proxyFor(url),
    });
    const allowedMs = idleMs();
    return new Promise((resolve, reject) => {
      let answer: IncomingMessage | undefined;
      function giveUp(): void {
        const error = request.writableFinished
          ? new Silence(`Nothing came for ${allowedMs / 1000} s.`)
          : new Error(`No connection within ${allowedMs / 1000} s.`);
        reject(error);
        (answer ?? request).destroy(error);
      }
      // A socket's own timeout would not run while a proxy keeps the connection waiting.
      const timer = allowedMs === 0 ? undefined : setTimeout(giveUp, allowedMs).unref();
      async function* chunksOf(message: IncomingMessage): AsyncGenerator<Uint8Array> {
        for await (const chunk of message) {
          timer?.refresh();
          yield chunk as Buffer;
        }
      }
      request
        .on("response", (message) => {
          timer?.refresh();
          resolve({ message: (answer = message), chunks: chunksOf(message) });
        })
        .on("close", () => clearTimeout(timer))
        .on("error", reject)
        .end(body);
    });
  }

  return async (address, init = {}) => {
    const url = new URL(address);
    let answer = await send(url, init);
    for (let count = 0; REDIRECTS.has(answer.message.statusCode ?? 0) && count < MOST_REDIRECTS; count++) {
      const target = new URL(answer.message.headers.location ?? "", url);
      // The key is for this host alone, and must not leave TLS.
      if (target.hostname !== url.hostname || (target.protocol !== "https:" && target.origin !== url.origin))
        break;
      answer.message.resume();
      answer = await send(target, init);
    }
    const headers = Object.entries(answer.message.headers).map(
      ([name, value]) => [name, String(value)] as [string, string],
    );
    return new Response(ReadableStream.from(answer.chunks), {
      status: answer.message.statusCode,
      statusText: answer.message.statusMessage,
      headers,
    });
  };
}
