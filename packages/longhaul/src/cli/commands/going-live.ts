import { Command, Flag } from "effect/cli";
import { handle } from "../root.ts";
import { argument, described, optional, set } from "./flags.ts";

export const live = Command.make(
  "live",
  {
    environment: argument("environment", "vending, radio, or a plugin's that has live rules"),
    config: described(
      Flag.String("config"),
      "FILE",
      "The business: its opening books, directory and sales folder",
    ),
    model: optional(Flag.String("model"), "MODEL", "Who runs it (default: the file's run.model)"),
    id: optional(Flag.String("id"), "RUN", "The run's id (default: the file's id, or its name)"),
    set,
  },
  handle(async () => (await import("../live.ts")).liveCommand),
).pipe(
  Command.withDescription("Run a real business, or go on with it. Needs LIVE_IMAP_URL and LIVE_SMTP_URL"),
  Command.withExamples([{ command: "longhaul live vending --config library.yaml" }]),
);
