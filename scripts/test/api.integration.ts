import { expect, it, vi } from "vitest";
import { commandsOf } from "../api/commands.ts";

it.each(["0", "true"])("lists commands, arguments and flags when FORCE_COLOR is %s", (colour) => {
  vi.stubEnv("NO_COLOR", undefined);
  vi.stubEnv("FORCE_COLOR", colour);
  expect(commandsOf(["tasks"])).toEqual(
    expect.arrayContaining(["longhaul tasks approve", "    task string", "    --note TEXT"]),
  );
});
