import { BadInput, messageOf, Unavailable } from "@longhaul/core";
import * as Deferred from "effect/Deferred";
import * as Effect from "effect/Effect";
import * as Schedule from "effect/Schedule";
import type * as Scope from "effect/Scope";
import { Redis, type RedisOptions } from "ioredis";

const CONNECT_MS = 5000;
const RECONNECT_MS = 500;

/** A connection to Redis. While it is down, commands wait for it, and one that was cut off is sent again. */
export class Connection {
  readonly redis: Redis;
  /** The host and port, which are all of the URL that a message may show. */
  readonly address: string;
  /** This fails when the connection is closed, which ends every wait for the server. */
  readonly #closed = Deferred.makeUnsafe<never, Unavailable>();
  #state: "opening" | "up" | "down" | "closed" = "opening";

  private constructor(url: string, warn: (message: string) => void) {
    const options = optionsOf(url);
    this.address = `${options.host}:${options.port}`;
    this.redis = new Redis({
      ...options,
      maxRetriesPerRequest: null,
      disconnectTimeout: 0,
      retryStrategy: () => (this.#state === "up" || this.#state === "down" ? RECONNECT_MS : null),
    });
    this.redis.on("ready", () => (this.#state = "up"));
    this.redis.on("reconnecting", () => {
      if (this.#state !== "up") return;
      this.#state = "down";
      warn(`The connection to the queue at ${this.address} dropped. Runs wait until it is back.`);
    });
  }

  /** Connects for as long as the scope is open. Dies with `Unavailable` if the server cannot be reached. */
  static open(url: string, warn: (message: string) => void): Effect.Effect<Connection, never, Scope.Scope> {
    return Effect.acquireRelease(
      Effect.sync(() => new Connection(url, warn)),
      (connection) => Effect.sync(() => connection.close()),
    ).pipe(Effect.tap((connection) => connection.#firstAnswer()));
  }

  #firstAnswer(): Effect.Effect<unknown> {
    const ready = Effect.callback<void, unknown>((resume) => {
      this.redis.on("ready", () => resume(Effect.void));
      this.redis.on("error", (error) => resume(Effect.fail(error)));
      this.redis.on("end", () => resume(Effect.fail("It hung up.")));
    });
    return ready.pipe(
      Effect.andThen(Effect.tryPromise({ try: () => this.redis.ping(), catch: (cause) => cause })),
      Effect.timeoutOrElse({ duration: CONNECT_MS, orElse: () => Effect.fail("It does not answer.") }),
      Effect.catch((cause) => {
        // A name with several addresses fails with a code and no message.
        const reason = (cause as NodeJS.ErrnoException).code ?? messageOf(cause);
        return Effect.die(
          new Unavailable({ message: `Cannot reach the queue at ${this.address}: ${reason}` }),
        );
      }),
    );
  }

  /** Waits for something that needs the server. Rejects with `Unavailable` if the connection is closed first. */
  whileOpen<A>(pending: Promise<A>): Promise<A> {
    return Effect.runPromise(
      Effect.raceFirst(
        Effect.promise(() => pending),
        Deferred.await(this.#closed),
      ),
    );
  }

  lua<A>(script: string, keys: ReadonlyArray<string>, args: ReadonlyArray<string | number> = []): Promise<A> {
    return this.whileOpen(this.redis.call("EVAL", [script, keys.length, ...keys, ...args]) as Promise<A>);
  }

  close(): void {
    this.#state = "closed";
    this.redis.disconnect();
    const error = new Unavailable({ message: `The queue at ${this.address} did not answer.` });
    Deferred.doneUnsafe(this.#closed, Effect.fail(error));
  }
}

/** Does something now, and again after each interval, until the scope closes. */
export function repeatInBackground(
  intervalMs: number,
  act: () => Promise<unknown>,
): Effect.Effect<unknown, never, Scope.Scope> {
  return Effect.tryPromise(act).pipe(
    // Whatever is wrong with the server reaches the user through the runs' own commands.
    Effect.ignore,
    Effect.repeat(Schedule.spaced(intervalMs)),
    Effect.forkScoped({ startImmediately: true }),
  );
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
