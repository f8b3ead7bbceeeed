import type { HarnessRunner } from "@longhaul/runtime";
import { findCommand, hashOfCommand } from "./command.ts";
import { checkSandbox } from "./sandbox.ts";

export const harnessRunner: HarnessRunner = {
  check(harness) {
    findCommand(harness);
    if (harness.isConfined) checkSandbox();
  },
  hashOf: (harness) => hashOfCommand(findCommand(harness)),
  // The servers are loaded only by a run that has a harness.
  open: async (seat) => (await import("./player.ts")).openPlayer(seat),
};
