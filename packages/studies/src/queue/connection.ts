import { setTimeout as sleep } from "node:timers/promises";
import { BadInput, messageOf, Unavailable } from "@longhaul/core";
import { Redis, type RedisOptions } from "ioredis";

const CONNECT_MS = 5000;
const RECONNECT_MS = 500;

/** To Redis. While it is down, commands wait for it, and one that was cut off is sent again. */
export class Connection {
  readonly redis: Redis;
  /** Host and port: all of the URL that a message may hold. */
  readonly address: string;
  readonly #waiting = new Set<(error: Unavailable) => void>();
  #state: "opening" | "up" | "down" | "closed" = "opening";

  private constructor(url: string) {
    const options = optionsOf(url);
    this.address = `${options.host}:${options.port}`;
    this.redis = new Redis({
      ...options,
      maxRetriesPerRequest: null,
      disconnectTimeout: 0,
      retryStrategy: () => (this.#state === "up" || this.#state === "down" ? RECONNECT_MS : null),
    });
  }

  static async open(url: string, warn: (message: string) => void): Promise<Connection> {
    const connection = new Connection(url);
    const { redis, address } = connection;
    try {
      await new Promise((resolve, reject) => {
        redis.on("ready", resolve).on("error", reject);
        redis.on("end", () => reject(new Error("It hung up.")));
        setTimeout(() => reject(new Error("It does not answer.")), CONNECT_MS).unref();
      });
      await redis.ping();
    } catch (cause) {
      connection.close();
      // A name with several addresses fails with a code and no message.
      const reason = (cause as NodeJS.ErrnoException).code ?? messageOf(cause);
      throw new Unavailable({ message: `Cannot reach the queue at ${address}: ${reason}` });
    }
    connection.#state = "up";
    redis.on("ready", () => (connection.#state = "up"));
    redis.on("reconnecting", () => {
      if (connection.#state !== "up") return;
      connection.#state = "down";
      warn(`The connection to the queue at ${address} dropped. Runs wait until it is back.`);
    });
    return connection;
  }

  /** Waits for something that needs the server, but no longer than the connection is open. */
  until<A>(pending: Promise<A>): Promise<A> {
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      pending.then(resolve, reject).finally(() => this.#waiting.delete(reject));
      if (this.#state === "closed") this.#giveUp();
    });
  }

  lua<A>(script: string, keys: ReadonlyArray<string>, args: ReadonlyArray<string | number> = []): Promise<A> {
    return this.until(this.redis.call("EVAL", [script, keys.length, ...keys, ...args]) as Promise<A>);
  }

  close(): void {
    this.#state = "closed";
    this.redis.disconnect();
    this.#giveUp();
  }

  #giveUp(): void {
    const error = new Unavailable({ message: `The queue at ${this.address} did not answer.` });
    for (const reject of this.#waiting) reject(error);
    this.#waiting.clear();
  }
}

/** Does something now and then at intervals, never twice at once, until the result is called. */
export function repeat(intervalMs: number, act: () => Promise<unknown>): () => void {
  const stop = new AbortController();
  void (async () => {
    while (!stop.signal.aborted) {
      // Whatever is wrong with the server reaches the user through the runs' own commands.
      await act().catch(() => {});
      await sleep(intervalMs, undefined, { signal: stop.signal }).catch(() => {});
    }
  })();
  return () => stop.abort();
}

function optionsOf(
  text: string,
): Pick<RedisOptions, "host" | "port" | "db" | "username" | "password" | "tls"> {
  try {
    const { protocol, hostname, port, pathname, search, hash, username, password } = new URL(text);
    if (/^rediss?:$/.test(protocol) && hostname && /^\/?\d*$/.test(pathname + search + hash)) {
      return {
        host: hostname.replace(/^\[|\]$/g, ""),
        port: Number(port || 6379),
        db: Number(pathname.slice(1)),
        username: decodeURIComponent(username),
        password: decodeURIComponent(password) || process.env.LONGHAUL_QUEUE_PASSWORD,
        ...(protocol === "rediss:" && { tls: {} }),
      };
    }
  } catch {
    // The parser's error holds the URL, and so the password.
  }
  throw new BadInput({
    message:
      'The "queue" must be a URL such as redis://localhost:6379, or in full redis[s]://USER:PASSWORD@HOST:PORT/DATABASE with the password percent-encoded.',
  });
}
