// BullMQ and ioredis are loaded only by whoever uses a queue.
import type * as coordinator from "./coordinator.ts";
import type * as worker from "./worker.ts";

export const queueExecutor: typeof coordinator.queueExecutor = async (...args) =>
  (await import("./coordinator.ts")).queueExecutor(...args);

export const work: typeof worker.work = async (given) => (await import("./worker.ts")).work(given);
