import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { Redis } from "ioredis";
import { sql } from "longhaul";
import { onTestFinished, vi } from "vitest";
import { pathOf } from "../../longhaul/test/servers.ts";
import { cli, tempFolder } from "../../longhaul/test/support.ts";

export const PASSWORD = "open-sesame";
export const DAYS = 8;

/**
 * `paid/waiter` costs a dollar a day, and needs the file `key`. It notes each call in `calls`, and from
 * the fourth day keeps its reply back for as long as the file `hold` exists.
 */
const PAID = `import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { definePlugin, replyOf } from "longhaul";
export default definePlugin({ name: "paid", providers: [{ prefix: "paid", connect(name) {
  if (!existsSync("key")) throw new Error("There is no key.");
  return { name, isPriced: name !== "paid/unpriced", async reply({ seed, messages }, { signal, warn }) {
    appendFileSync("calls", seed + "\\n");
    warn("The till is sticky.");
    while (messages.length > 6 && existsSync("hold")) await sleep(20, undefined, { signal });
    return { ...replyOf("", [{ tool: "wait_for_next_day" }]), costUsd: 1 };
  } };
} }] });`;

const STUDY = `name: stand
plugins: [lemonade.ts, paid.ts]
base: { environment: lemonade, model: paid/waiter, settings: { days: ${DAYS} } }
seeds: 1
`;

export const eventually = <A>(check: () => A | Promise<A>): Promise<A> =>
  vi.waitFor(check, { timeout: 60_000, interval: 50 });

export type Started = ReturnType<typeof cli> & { said(): string };

/** A folder of its own, with the study and its plugins. */
export class Machine {
  readonly folder = tempFolder();
  readonly runs = join(this.folder, "runs");

  constructor(...files: string[]) {
    copyFileSync(pathOf("docs/examples/lemonade/index.ts"), join(this.folder, "lemonade.ts"));
    writeFileSync(join(this.folder, "paid.ts"), PAID);
    writeFileSync(join(this.folder, "study.yaml"), STUDY);
    for (const file of files) writeFileSync(join(this.folder, file), "");
  }

  get calls(): number {
    const log = join(this.folder, "calls");
    return existsSync(log) ? readFileSync(log, "utf8").split("\n").length - 1 : 0;
  }

  release(): void {
    rmSync(join(this.folder, "hold"));
  }

  start(...args: string[]): Started {
    const started = cli(this.folder, ...args);
    let said = "";
    started.child.stderr?.on("data", (text: string) => (said += text));
    return Object.assign(started, { said: () => said });
  }

  study(...args: string[]): Started {
    return this.start("study", "study.yaml", ...args);
  }

  work(url: string, ...args: string[]): Started {
    return this.start("worker", "--queue", url, "--plugin", "lemonade.ts", "--plugin", "paid.ts", ...args);
  }

  /** A worker that is to be killed or stalled, whose locks lapse soon. */
  workBriefly(url: string): Started {
    vi.stubEnv("LONGHAUL_LOCK_SECONDS", "4");
    const started = this.work(url);
    vi.unstubAllEnvs();
    return started;
  }

  /** Without what depends on the wall clock, on chance or on kills. */
  async tables(): Promise<unknown[]> {
    const tables = [];
    for (const table of ["runs", "turns", "tool_calls", "days"]) {
      const query = `SELECT COLUMNS(name -> NOT regexp_matches(name, '_(at|ms)$|uid$|^cut_off')) FROM ${table} ORDER BY ALL`;
      tables.push(await sql(query, { runs: this.runs }));
    }
    return tables;
  }
}

export interface Valkey {
  readonly url: string;
  readonly redis: Redis;
  /** The keys that hold anything of a study. */
  leftovers(): Promise<string[]>;
  stop(): Promise<void>;
  /** Empty, on the same port. */
  start(): Promise<void>;
}

/** A real server, for the current test. */
export async function startValkey(password = ""): Promise<Valkey> {
  const script = pathOf("scripts/services/valkey.sh");
  execFileSync(script, ["install"]);
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");

  const launch = () => spawn(script, ["serve", String(port)], { stdio: "ignore", cwd: tempFolder() });
  let child = launch();
  const redis = new Redis({ host: "127.0.0.1", port, maxRetriesPerRequest: null, retryStrategy: () => 50 });
  redis.on("error", () => {});
  onTestFinished(() => {
    redis.disconnect();
    child.kill("SIGKILL");
  });
  await redis.config("SET", "requirepass", password);
  const bookkeeping = /^longhaul:(present|(scripted|served)-\w+:(meta|id|events|marker|stalled-check))$/;
  return {
    url: `redis://${password && `:${password}@`}127.0.0.1:${port}`,
    redis,
    leftovers: async () => (await redis.keys("*")).filter((key) => !bookkeeping.test(key)),
    async stop() {
      child.kill("SIGKILL");
      await once(child, "exit");
    },
    async start() {
      child = launch();
      await redis.ping();
    },
  };
}
