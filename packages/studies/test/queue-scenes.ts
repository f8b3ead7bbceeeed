import { readdirSync } from "node:fs";
import { type StudyResult } from "longhaul";
import { expect } from "vitest";
import { journalLines } from "../../longhaul/test/support.ts";
import { DAYS, eventually, Machine, type Started } from "./queue-support.ts";

export const resultOf = async (started: Started) => JSON.parse((await started).stdout) as StudyResult;
export const idsIn = ({ runs }: Machine) => readdirSync(runs).filter((name) => name.startsWith("stand-"));
export const countIn = (machine: Machine, type: string) =>
  idsIn(machine)
    .flatMap((id) => journalLines(machine.runs, id))
    .filter((line) => line.startsWith(`{"type":"${type}"`)).length;
export const connected = (started: Started) =>
  eventually(() => expect(started.said()).toContain("Connected"));

/** A study whose one run has had three replies, which have landed, and awaits its fourth on a worker. */
export async function held(url: string, how: "work" | "workBriefly" = "work") {
  const [home, first] = [new Machine(), new Machine("key", "hold")];
  const [coordinator, playing] = [home.study("--queue", url, "--json"), first[how](url)];
  await eventually(() => expect([first.calls, countIn(home, "reply")]).toEqual([4, 3]));
  return { home, first, coordinator, playing };
}

export async function expectSound(home: Machine) {
  const [id = ""] = idsIn(home);
  const checked = await home.start("check", "run", id, "--plugin", "lemonade.ts", "--plugin", "paid.ts");
  expect([checked.code, countIn(home, "reply"), countIn(home, "finished")]).toEqual([0, DAYS, 1]);
}
