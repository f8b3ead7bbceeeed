import { type ChildProcess, type ForkOptions, fork } from "node:child_process";
import * as Deferred from "effect/Deferred";
import * as Effect from "effect/Effect";

/** The reason of a process that ended in good order. */
export const CLEAN_EXIT = "exit code 0";

/** A child process that exchanges messages with this one. It is expected to end once it is disconnected. */
export class Child<Sent extends object | string, Received> {
  readonly #process: ChildProcess;
  readonly #exit = Deferred.makeUnsafe<string>();
  /** Waits for the process to end, and gives the reason in words, such as `SIGKILL`. */
  readonly exited: Effect.Effect<string> = Deferred.await(this.#exit);
  /** Disconnects the process, and waits for it to end. */
  readonly stop: Effect.Effect<string> = Effect.suspend(() => {
    if (this.#process.connected) this.#process.disconnect();
    return this.exited;
  });

  constructor(script: URL, args: ReadonlyArray<string>, onMessage: (message: Received) => void) {
    const end = (reason: string): void => void Deferred.doneUnsafe(this.#exit, Effect.succeed(reason));
    // The child's standard output goes to standard error, so that a plugin's logging cannot spoil `--json`.
    this.#process = fork(script, args, { ...loaderFor(script), stdio: ["ignore", 2, 2, "ipc"] })
      .on("message", (message) => onMessage(message as Received))
      .on("error", (error) => end(error.message))
      .on("exit", (code, signal) => end(signal ?? `exit code ${code}`));
  }

  get pid(): number | undefined {
    return this.#process.pid;
  }

  get isAlive(): boolean {
    return !Deferred.isDoneUnsafe(this.#exit);
  }

  /** A message to a process that has ended is dropped, and `exited` reports the end. */
  send(message: Sent): void {
    this.#process.send(message, () => {});
  }
}

/** Node 20 cannot run TypeScript, so a script in the source is run through jiti, which Node looks for from `cwd`. */
function loaderFor(script: URL): ForkOptions {
  if (!script.pathname.endsWith(".ts")) return { execArgv: [] };
  return { execArgv: ["--import", "jiti/register"], cwd: new URL(".", script) };
}

/** Sends a message from a child process. The message is dropped if the parent has gone. */
export function sendToParent(message: object): void {
  process.send?.(message, undefined, undefined, () => {});
}
