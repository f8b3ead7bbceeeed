import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assert, onTestFinished, vi } from "vitest";
import { pathOf } from "./servers.ts";
import { QUICK_START, tempFolder } from "./support.ts";

/** What a reader has in the clone's folder. Only links, so that all that a page writes is its own. */
const LINKS = { docs: "docs", packages: "packages", "node_modules/longhaul": "." };

const LONGHAUL = `#!/bin/sh\nexec "${process.execPath}" ${QUICK_START} "${pathOf("bin/longhaul.js")}" "$@"\n`;

/** A shell in a new folder, with the built `longhaul` on its PATH, for the current test. */
export class Terminal {
  readonly folder = tempFolder();
  readonly #bin = join(this.folder, "node_modules/.bin");
  readonly #stops: Array<() => Promise<void>> = [];

  constructor() {
    mkdirSync(this.#bin, { recursive: true });
    writeFileSync(join(this.#bin, "longhaul"), LONGHAUL, { mode: 0o755 });
    for (const [link, target] of Object.entries(LINKS)) symlinkSync(pathOf(target), join(this.folder, link));
  }

  /** Gives its standard output. */
  async run(command: string, exitCode = 0): Promise<string> {
    const { child, output, closed } = this.#spawn(command);
    child.stdin.end();
    await closed;
    assert.equal(child.exitCode, exitCode, `${command}\n${output.all}`);
    return output.stdout;
  }

  /** Leaves it running, as in a second terminal, once it has said that it is ready. */
  async start(command: string, ready: RegExp): Promise<void> {
    const { child, output, closed } = this.#spawn(`exec ${command}`);
    const hasEnded = (): boolean => child.exitCode !== null || child.signalCode !== null;
    await vi.waitUntil(() => hasEnded() || ready.test(output.all), { timeout: 120_000 }).catch(() => {});
    assert(ready.test(output.all), `${command} never said ${ready}\n${output.all}`);
    this.#stops.unshift(async () => {
      assert(!hasEnded(), `${command} has ended by itself\n${output.all}`);
      child.kill("SIGINT");
      await closed;
      assert.oneOf(child.exitCode ?? child.signalCode, [0, 130, "SIGINT"], `${command}\n${output.all}`);
    });
  }

  /** Ctrl-C to all that was started, the latest first. */
  async stop(): Promise<void> {
    for (const stop of this.#stops) await stop();
  }

  #spawn(command: string) {
    const PATH = `${this.#bin}:${process.env.PATH}`;
    const child = spawn("sh", ["-c", command], { cwd: this.folder, env: { ...process.env, PATH } });
    const output = { stdout: "", all: "" };
    child.stdout.on("data", (chunk: Buffer) => (output.stdout += chunk.toString()));
    for (const stream of [child.stdout, child.stderr])
      stream.on("data", (chunk: Buffer) => (output.all += chunk.toString()));
    const closed = once(child, "close");
    onTestFinished(() => void child.kill("SIGKILL"));
    return { child, output, closed };
  }
}
