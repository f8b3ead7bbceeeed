import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { BadInput, JournalError } from "longhaul";
import { tempFolder } from "../support.ts";
import { mutate, mutations } from "./mutators.ts";

type Sample = Buffer | string;

export interface Target {
  readonly name: string;
  /** The number of mutants that takes about a second. The tests play a fraction or a multiple of it. */
  readonly cases: number;
  readonly isJson?: true;
  samples(): ReadonlyArray<Sample> | Promise<ReadonlyArray<Sample>>;
  /** `folder` is empty. */
  read(input: Buffer, folder: string): unknown;
}

/** The engine's words. In a refusal they show a crash that was only wrapped. */
const CRASH =
  /Cannot (?:read|set) propert|Cannot convert|is not (?:a function|iterable)|call stack|Invalid (?:string|array) length/;

export function checkClear(message: string): void {
  if (CRASH.test(message)) throw new Error(`This says nothing to a user: ${message}`);
}

/** Throws again whatever is not a clear refusal. */
export function refused(cause: unknown): void {
  if (!(cause instanceof BadInput || cause instanceof JournalError)) throw cause;
  checkClear(cause.message);
}

/** A failure names its seed, which `FUZZ_SEED` takes, and its mutations. */
export async function expectReadOrRefused(target: Target, seed: number, cases: number): Promise<void> {
  const folder = join(tempFolder(), "case");
  async function read(input: Buffer): Promise<void> {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    await target.read(input, folder);
  }
  const samples = await target.samples();
  // Refusing everything would pass too.
  await read(Buffer.from(samples[0] as Sample));
  const property = fc.asyncProperty(
    fc.nat(samples.length - 1),
    mutations(target.isJson ?? false),
    (index, changes) => read(mutate(samples[index] as Sample, changes)).catch(refused),
  );
  await fc.assert(property, {
    seed: Number(process.env.FUZZ_SEED ?? seed),
    numRuns: cases,
    plugins: [fc.unbiased()],
  });
}
