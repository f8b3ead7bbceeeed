import { dirname } from "node:path";
import {
  type Header,
  isParentOf,
  journalPath,
  MOST_ANCESTORS,
  type RunFolder,
  readHeader,
  runFolder,
  uidOf,
} from "@longhaul/journal";
import type { Host } from "../host.ts";
import { Account } from "./account.ts";

/** A run, or its probes or verdicts, as a study's account knows it. */
export interface Payer {
  readonly account: Account;
  readonly key: string;
}

/**
 * Open accounts are cached for each host, since reading an account whole for each of a study's runs would
 * take quadratic time.
 */
const opened = new WeakMap<Host["registry"], Map<string, Account>>();

export function accountOf({ runsDir, registry }: Host, name: string): Account {
  const accounts = opened.get(registry) ?? new Map<string, Account>();
  const key = `${runsDir}/${name}`;
  opened.set(registry, accounts.set(key, accounts.get(key) ?? new Account(runsDir, name)));
  return accounts.get(key) as Account;
}

export function payerKey(header: Header, purpose?: "probes" | "verdicts"): string {
  return purpose === undefined ? uidOf(header) : `${uidOf(header)}/${purpose}`;
}

/** The study in whose name a run is paid for: its own, or that of its nearest ancestor that has one. */
export async function payingStudy(folder: RunFolder, header: Header): Promise<string | undefined> {
  let current = header;
  for (let depth = 0; !current.study && current.parent && depth < MOST_ANCESTORS; depth++) {
    const above = runFolder(dirname(folder.path), current.parent.id);
    const parent = journalPath(above) && (await readHeader(above).catch(() => undefined));
    if (!parent || !isParentOf(current, parent)) return undefined;
    current = parent;
  }
  return current.study?.name;
}

/** Gives a run's place in its study's account, or undefined for a run that no study pays for. */
export async function payerOf(
  folder: RunFolder,
  host: Host,
  purpose?: "probes" | "verdicts",
): Promise<Payer | undefined> {
  const header = await readHeader(folder);
  const name = await payingStudy(folder, header);
  return name === undefined ? undefined : { account: accountOf(host, name), key: payerKey(header, purpose) };
}
