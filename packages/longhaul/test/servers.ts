import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export interface Server {
  readonly origin: string;
  /** May be called twice. */
  stop(): Promise<void>;
}

/** Of a file in the checkout. */
export const pathOf = (relative: string): string =>
  fileURLToPath(new URL(`../../../${relative}`, import.meta.url));

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Runs a command with a free port as its last argument, and waits until it answers at `/health`. */
export async function startServer(command: string, ...args: string[]): Promise<Server> {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const child = spawn(command, [...args, String(port)], { stdio: ["ignore", "ignore", "pipe"] });
  const isRunning = (): boolean => child.exitCode === null && child.signalCode === null;
  let log = "";
  child.stderr.on("data", (chunk: Buffer) => (log += chunk.toString()));
  while (!(await fetch(`${origin}/health`).catch(() => undefined))?.ok) {
    if (!isRunning()) throw new Error(`${command} stopped:\n${log}`);
    await sleep(200);
  }
  return {
    origin,
    async stop() {
      if (!isRunning()) return;
      child.kill("SIGKILL");
      await once(child, "exit");
    },
  };
}

/** Installs and starts one of scripts/services. Rejects if it cannot, so that its tests fail and never skip. */
export async function startService(name: string): Promise<Server> {
  const script = pathOf(`scripts/services/${name}.sh`);
  await promisify(execFile)(script, ["install"]);
  return startServer(script, "serve");
}
