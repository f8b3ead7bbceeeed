import { hostname } from "node:os";
import { type Connection, repeat } from "./connection.ts";
import { type Build, PREFIX } from "./layout.ts";

export interface Party {
  readonly role: "study" | "worker";
  readonly name: string;
  readonly build: Build;
}

const KEY = `${PREFIX}:present`;
const INTERVAL_MS = 1000;
const LAPSE_SECONDS = 15;

/** By the server's clock, since the machines' own may disagree. */
const MEET = `
local now = redis.call('TIME')[1]
redis.call('ZADD', KEYS[1], now, ARGV[1])
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now - ARGV[2])
redis.call('EXPIRE', KEYS[1], ARGV[2])
return redis.call('ZRANGE', KEYS[1], 0, -1)`;

export const workerName = (): string => `${process.pid}@${hostname()}`;

/**
 * Tells the others that this party is here, until the result is called. Warns of each worker and
 * study that cannot work together, and a study also when it has no worker.
 */
export function attend(connection: Connection, self: Party, warn: (message: string) => void): () => void {
  const member = JSON.stringify(self);
  let roundsAlone = 0;
  const stop = repeat(INTERVAL_MS, async () => {
    const present = await connection.lua<string[]>(MEET, [KEY], [member, LAPSE_SECONDS]);
    const others = present.map((each) => JSON.parse(each) as Party).filter(({ role }) => role !== self.role);
    const misfits = others.flatMap((other) => {
      const [worker, study] = self.role === "worker" ? [self, other] : [other, self];
      const difference = differenceOf(worker.build, study.build);
      return difference ? [`Worker ${worker.name} will not play "${study.name}": ${difference}.`] : [];
    });
    misfits.forEach((message) => warn(message));
    roundsAlone = others.length > misfits.length ? 0 : roundsAlone + 1;
    // Workers that were started together with the study get a moment to arrive.
    if (self.role === "study" && roundsAlone === 3) {
      warn(
        `No worker that can play this study is connected to ${connection.address}, so it waits. Start one, with the study's plugins: longhaul worker --queue URL`,
      );
    }
  });
  return () => {
    stop();
    connection.redis.zrem(KEY, member).catch(() => {});
  };
}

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
