/** Gives the binary input that is past a limit, with too little memory to take it in. */
import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, vi } from "vitest";
import { cli, tempFolder } from "./support.ts";

export const MB = 2 ** 20;

/** A number stands for so many zero bytes, which take no room on the disk. */
type Content = string | Buffer | number;

export type Case = readonly [
  what: string,
  command: string,
  files: () => Readonly<Record<string, Content>> | Promise<Readonly<Record<string, Content>>>,
  complaint: string,
];

export async function expectRefusal([, command, files, complaint]: Case): Promise<void> {
  const folder = tempFolder();
  for (const [name, content] of Object.entries(await files())) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === "number" ? "" : content);
    if (typeof content === "number") truncateSync(path, content);
  }
  vi.stubEnv("NODE_OPTIONS", "--max-old-space-size=256");
  const { code, stderr } = await cli(folder, ...command.split(" "));
  expect(stderr).toContain(complaint);
  expect(code).toBe(command.includes("damaged") ? 1 : 2);
}

/** A small gzip file that unpacks to just over so many bytes. */
export function inflating(text: string, bytes: number): Buffer {
  const member = gzipSync(Buffer.alloc(MB, text));
  const whole = Array.from({ length: Math.floor(bytes / MB) }, () => member);
  return Buffer.concat([...whole, gzipSync(Buffer.alloc((bytes % MB) + 1, text))]);
}

/** Ten lists, each of which holds the one before it nine times. */
export const ALIASES = `[&k0 [],${Array.from({ length: 10 }, (_, at) => `&k${at + 1} [${`*k${at},`.repeat(9)}]`).join()}]`;

export const nested = (levels: number): string => "[".repeat(levels) + "]".repeat(levels);
