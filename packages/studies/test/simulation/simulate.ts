import { Chance, worker } from "longhaul";
import { it, onTestFinished } from "vitest";
import { BillingServer } from "../billing-server.ts";
import { startValkey } from "../queue-support.ts";
import { checksOn } from "./checks.ts";
import { Lab, play } from "./lab.ts";
import { STEPS } from "./steps.ts";

const STEPS_IN_SEQUENCE = 5;
/** Kills and starts are what the other steps have to be mixed with, so they are drawn more often. */
const FIRST_STEPS = ["start", "kill", "interrupt"];
const LATER_STEPS = [...Object.keys(STEPS), "kill", "start", "resume"];

/** Draws a set-up and a sequence of what users do, and checks the books after every step. */
async function expectSoundBooks(seed: number): Promise<void> {
  const chance = Chance.fromSeed("spending", seed);
  const server = await BillingServer.start();
  server.answer = play;
  const lab = new Lab(chance, server);
  if (lab.features.includes("queue")) {
    lab.queue = (await startValkey()).url;
    const stop = new AbortController();
    const working = worker({ queue: lab.queue, signal: stop.signal, warn: () => {} });
    onTestFinished(() => (stop.abort(), working.then(() => {})));
  }
  const check = checksOn(lab);
  const drawn = Array.from({ length: STEPS_IN_SEQUENCE }, (_, number) =>
    chance.of("step", number).pick(number === 0 ? FIRST_STEPS : LATER_STEPS),
  );
  const done: string[] = [];
  // The last start takes in whatever is left in a queue.
  for (const [number, name] of [...drawn, "start"].entries()) {
    done.push(name);
    lab.summary = undefined;
    try {
      await STEPS[name](lab, chance.of("choices", number), number);
      await check();
    } catch (cause) {
      const story = `Seed ${seed}, with [${lab.features.join(", ")}] and $${lab.budgetUsd}, after: ${done.join(", ")}.`;
      throw Object.assign(cause as Error, { message: `${story}\n${(cause as Error).message}` });
    }
  }
}

/** One test for each seed. To repeat one, pass `-t "seed N$"`. */
export function simulateSeeds(first: number, count: number): void {
  it.for(Array.from({ length: count }, (_, index) => first + index))(
    "keeps every reply, the bill and the budget on seed %i",
    (seed) => expectSoundBooks(seed),
  );
}
