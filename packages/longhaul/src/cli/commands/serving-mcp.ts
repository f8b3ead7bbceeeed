import { Command, Flag } from "effect/cli";
import { handle } from "../root.ts";
import { argument, days, optional, seed, set } from "./flags.ts";

export const mcp = Command.make(
  "mcp",
  {
    environment: argument("environment", "Such as vending. `longhaul list` shows them all"),
    id: optional(Flag.String("id"), "RUN", "The run to start or go on with (default: a new one each time)"),
    seed,
    days,
    set,
    seat: optional(Flag.String("seat"), "NAME", "The seat to play, where there are several"),
    player: optional(Flag.String("player"), "NAME", "Who plays, recorded as the model external/NAME"),
    port: optional(Flag.Finite("port"), "N", "Serve streamable HTTP on loopback, in place of stdio"),
  },
  handle(async () => (await import("../mcp.ts")).mcpCommand),
).pipe(
  Command.withDescription("Let any MCP client play an environment"),
  Command.withExamples([
    {
      command: "longhaul mcp vending --id mine --days 30",
      description: "Over stdio. A restart goes on with the run",
    },
    {
      command: "longhaul mcp vending-arena --id duel --port 8765",
      description: "Over HTTP, against scripted rivals. The token is LONGHAUL_MCP_TOKEN, or a new one",
    },
  ]),
);
