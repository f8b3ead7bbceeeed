import { hostname } from "node:os";
import * as Effect from "effect/Effect";
import { type Connection, repeatInBackground } from "./connection.ts";
import { type Build, PREFIX } from "./layout.ts";

export interface Participant {
  readonly role: "study" | "worker";
  readonly name: string;
  readonly build: Build;
}

const KEY = `${PREFIX}:present`;
const INTERVAL_MS = 1000;
const LAPSE_SECONDS = 15;

/** Presence is timed by the server's clock, since the machines' own may disagree. */
const ANNOUNCE = `
local now = redis.call('TIME')[1]
redis.call('ZADD', KEYS[1], now, ARGV[1])
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now - ARGV[2])
redis.call('EXPIRE', KEYS[1], ARGV[2])
return redis.call('ZRANGE', KEYS[1], 0, -1)`;

export const workerName = (): string => `${process.pid}@${hostname()}`;

/**
 * Tells the others that this participant is here, until the scope closes. Warns of each worker and
 * study that cannot work together, and a study also when it has no worker.
 */
export const announcePresence = Effect.fnUntraced(function* (
  connection: Connection,
  self: Participant,
  warn: (message: string) => void,
) {
  const member = JSON.stringify(self);
  let roundsAlone = 0;
  yield* Effect.addFinalizer(() =>
    Effect.sync(() => void connection.redis.zrem(KEY, member).catch(() => {})),
  );
  yield* repeatInBackground(INTERVAL_MS, async () => {
    const present = await connection.lua<string[]>(ANNOUNCE, [KEY], [member, LAPSE_SECONDS]);
    const others = present
      .map((each) => JSON.parse(each) as Participant)
      .filter(({ role }) => role !== self.role);
    const mismatches = others.flatMap((other) => {
      const [worker, study] = self.role === "worker" ? [self, other] : [other, self];
      const difference = differenceOf(worker.build, study.build);
      return difference ? [`Worker ${worker.name} will not play "${study.name}": ${difference}.`] : [];
    });
    mismatches.forEach((message) => warn(message));
    roundsAlone = others.length > mismatches.length ? 0 : roundsAlone + 1;
    // Workers that were started together with the study get a moment to arrive.
    if (self.role === "study" && roundsAlone === 3) {
      warn(
        `No worker that can play this study is connected to ${connection.address}, so it waits. Start one, with the study's plugins: longhaul worker --queue URL`,
      );
    }
  });
});

function differenceOf(worker: Build, study: Build): string | undefined {
  if (worker.version !== study.version)
    return `it has Longhaul ${worker.version}, and the study has ${study.version}`;
  const name = Object.keys({ ...study.plugins, ...worker.plugins }).find(
    (each) => worker.plugins[each] !== study.plugins[each],
  );
  if (name === undefined) return undefined;
  if (!Object.hasOwn(worker.plugins, name)) return `it lacks the plugin "${name}". Load it with --plugin`;
  return Object.hasOwn(study.plugins, name)
    ? `its plugin "${name}" differs from the study's`
    : `it has the plugin "${name}", and the study does not`;
}
