import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join, resolve } from "node:path";
import { BadInput } from "@longhaul/core";
import type { RunFolder } from "./folder.ts";

const HEARTBEAT_MS = 10_000;
/** A process on another host cannot be asked whether it lives, so its lock lapses without a heartbeat. */
const LAPSE_MS = 6 * HEARTBEAT_MS;

const held = new Set<string>();

/** Runs a function while holding the run's write lock. Throws `BadInput` if another writer holds it. */
export async function withLock<A>(
  folder: RunFolder,
  use: () => A | Promise<A>,
  doing = `Run "${folder.id}" is being written`,
): Promise<A> {
  const release = lockRun(folder, doing);
  try {
    return await use();
  } finally {
    release();
  }
}

/**
 * Makes this process the run's only writer, and gives the function that lets go.
 *
 * Each writer puts down a file of its own and then looks for others. Two that start together may
 * both give way, but can never both go on, and a dead writer's file is removed without a race.
 */
function lockRun(folder: RunFolder, doing: string): () => void {
  const host = encodeURIComponent(hostname());
  const born = processOf(process.pid)?.born;
  const name = `lock-${process.pid}-${host}${born === undefined ? "" : `@${born}`}`;
  const path = resolve(folder.path, name);
  const busy = (holder: string): BadInput =>
    new BadInput({ message: `${doing} by ${holder}. Wait for it, or stop it.` });
  if (held.has(path)) throw busy("this process");

  writeFileSync(path, "");
  for (const other of readdirSync(folder.path)) {
    const [, pid, itsHost, itsBirth] = /^lock-(\d+)-([^@]*)(?:@(\d+))?$/.exec(other) ?? [];
    if (pid === undefined || other === name) continue;
    const itsPath = join(folder.path, other);
    const touched = statSync(itsPath, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (itsHost === host ? isAlive(Number(pid), itsBirth) : Date.now() - touched < LAPSE_MS) {
      rmSync(path);
      const lapse = itsHost === host ? "" : ", whose lock lapses a minute after it dies";
      throw busy(`process ${pid} on ${itsHost}${lapse}`);
    }
    rmSync(itsPath, { force: true });
  }

  held.add(path);
  const heartbeat = setInterval(() => touch(path), HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    held.delete(path);
    rmSync(path, { force: true });
  };
}

/**
 * Whether the process that took a lock still lives. A killed process keeps its id until it is reaped, and
 * after that another process may get the id.
 */
function isAlive(pid: number, born: string | undefined): boolean {
  const found = processOf(pid);
  if (found) return !found.isZombie && (born ?? found.born) === found.born;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/**
 * Reads a process's state from `/proc`. Gives undefined if there is no such process, or the system is not
 * Linux.
 */
function processOf(pid: number): { isZombie: boolean; born: string | undefined } | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    // The process's name may hold spaces, so fields are counted after it. They are 3 (state) and 22
    // (starttime) in proc(5).
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { isZombie: fields[0] === "Z", born: fields[19] };
  } catch {
    return undefined;
  }
}

function touch(path: string): void {
  try {
    utimesSync(path, new Date(), new Date());
  } catch {
    // A missed heartbeat must not end a paid run. A disk that has really gone fails the next write.
  }
}
