import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, statSync } from "node:fs";
import type { Server } from "node:net";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as Result from "effect/Result";
import { type FoundCommand, neededByProgram } from "./command.ts";
import { LAUNCHER } from "./launcher.ts";
import { confined, INSIDE } from "./sandbox.ts";

export interface ProcessPlan {
  readonly command: FoundCommand;
  readonly isConfined: boolean;
  readonly runsDir: string;
  /** The folder in which the harness's folders and its log are kept. */
  readonly folder: string;
  readonly homeName: string;
}

const MOST_LOG_BYTES = 20 << 20;
const TAIL_LENGTH = 500;
/** A child that has left the process group may keep the output open for ever. */
const WAIT_FOR_OUTPUT_MS = 1000;
const SYSTEM_PATH = ["/usr/local/bin", "/usr/bin", "/bin"];

/** One start of a harness's command, with all its children. */
export class HarnessProcess {
  /** The socket on which the harness reaches Longhaul. It is undefined if the process ended before it had one. */
  readonly listener: Promise<Server | undefined>;
  /** Resolves to the exit code, once the children have been ended too. */
  readonly exited: Promise<number>;
  /** The end of what the command has printed. */
  tail = "";
  readonly #plan: ProcessPlan;
  readonly #home: string;
  readonly #child: ChildProcess;
  #logBytes: number;

  constructor(plan: ProcessPlan) {
    const { command, isConfined, runsDir, folder, homeName } = plan;
    const [home, work] = [join(folder, homeName), join(folder, "work")];
    for (const path of [home, work]) mkdirSync(path, { recursive: true });
    this.#plan = plan;
    this.#home = isConfined ? INSIDE.home : home;
    this.#logBytes = statSync(this.#logPath, { throwIfNoEntry: false })?.size ?? 0;

    const needs = [...command.needs, ...neededByProgram(process.execPath)];
    const sandbox = isConfined ? confined({ needs, runsDir, home, work }) : [];
    const [program, ...args] = [...sandbox, process.execPath, "-e", LAUNCHER];
    // It has a process group of its own, so that it can be ended whole, and a terminal's Ctrl-C reaches only Longhaul.
    const child = spawn(program, args, {
      cwd: work,
      env: {},
      detached: true,
      stdio: ["ignore", "pipe", "pipe", "ipc"],
    });
    this.#child = child;
    for (const stream of [child.stdout, child.stderr])
      stream?.on("data", (chunk: Buffer) => this.#log(chunk));
    this.exited = this.#untilExit();
    const listening = once(child, "message").then(([, server]) => server as Server);
    this.listener = Promise.race([listening, this.exited.then(() => undefined)]).catch(() => undefined);
  }

  /** Starts the command. It gets these variables, a home and a path, and none of Longhaul's own. */
  start(moreArguments: ReadonlyArray<string>, variables: Readonly<Record<string, string>>): void {
    const { words, needs } = this.#plan.command;
    const programs = [...needs, process.execPath].map(dirname).filter((path) => /\/\.?bin$/.test(path));
    const path = [...new Set([...programs, ...SYSTEM_PATH])].join(":");
    // A harness is killed at the run's end, and Python would lose all that it had buffered.
    const env = { PATH: path, HOME: this.#home, LANG: "C.UTF-8", PYTHONUNBUFFERED: "1", ...variables };
    // A failure to send means that the process has ended, which `exited` tells.
    this.#child.send(
      { words: [...words, ...moreArguments], env, isConfined: this.#plan.isConfined },
      () => {},
    );
  }

  async end(): Promise<void> {
    if (this.#child.exitCode === null && this.#child.signalCode === null) this.#killGroup();
    await this.exited;
  }

  async #untilExit(): Promise<number> {
    const { stdout, stderr } = this.#child;
    const closed = Promise.allSettled(
      [stdout, stderr].map(async (stream) => stream && once(stream, "close")),
    );
    const [code] = (await once(this.#child, "exit").catch(({ message }: Error) => {
      this.tail = message;
      return [];
    })) as [number?];
    this.#killGroup();
    await Promise.race([closed, sleep(WAIT_FOR_OUTPUT_MS, undefined, { ref: false })]);
    for (const stream of [stdout, stderr]) stream?.destroy();
    return code ?? 1;
  }

  #killGroup(): void {
    const { pid } = this.#child;
    // The group is gone already if the command had no children left.
    if (pid !== undefined) Result.try(() => process.kill(-pid, "SIGKILL"));
  }

  get #logPath(): string {
    return join(this.#plan.folder, "output.log");
  }

  #log(chunk: Buffer): void {
    this.tail = (this.tail + chunk.subarray(-4 * TAIL_LENGTH).toString()).slice(-TAIL_LENGTH);
    this.#logBytes += chunk.length;
    // The log is only an aid, so a full disk is left for the journal to report.
    if (this.#logBytes <= MOST_LOG_BYTES) Result.try(() => appendFileSync(this.#logPath, chunk));
  }
}
