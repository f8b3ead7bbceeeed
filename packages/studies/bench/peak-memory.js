// Preloaded into a process and its children. Each adds a line with its peak resident KiB as it exits.
import { appendFileSync } from "node:fs";

process.on("exit", () => appendFileSync("peaks", `${process.resourceUsage().maxRSS}\n`));
