import { readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join, resolve } from "node:path";
import { BadInput } from "@longhaul/core";
import type { RunFolder } from "./folder.ts";

const HEARTBEAT_MS = 10_000;
/** A process on another host cannot be asked whether it lives, so its lock lapses without a heartbeat. */
const LAPSE_MS = 6 * HEARTBEAT_MS;

const held = new Set<string>();

/**
 * Makes this process the run's only writer, and gives the function that lets go.
 *
 * Each writer puts down a file of its own and then looks for others. Two that start together may
 * both give way, but can never both go on, and a dead writer's file is removed without a race.
 */
export function lockRun(folder: RunFolder): () => void {
  const host = encodeURIComponent(hostname());
  const name = `lock-${process.pid}-${host}`;
  const path = resolve(folder.path, name);
  const busy = (holder: string): BadInput =>
    new BadInput({ message: `Run "${folder.id}" is being written by ${holder}. Wait for it, or stop it.` });
  if (held.has(path)) throw busy("this process");

  writeFileSync(path, "");
  for (const other of readdirSync(folder.path)) {
    const [, pid, itsHost] = /^lock-(\d+)-(.*)$/.exec(other) ?? [];
    if (pid === undefined || other === name) continue;
    const itsPath = join(folder.path, other);
    const touched = statSync(itsPath, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (itsHost === host ? isAlive(Number(pid)) : Date.now() - touched < LAPSE_MS) {
      rmSync(path);
      throw busy(`process ${pid} on ${itsHost}`);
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

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function touch(path: string): void {
  try {
    utimesSync(path, new Date(), new Date());
  } catch {
    // A missed heartbeat must not end a paid run. A disk that has really gone fails the next write.
  }
}
