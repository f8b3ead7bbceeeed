// The script of each child process that plays runs. Its arguments are `pool`, the runs folder and the plugins, or `queue`.
import { collectGarbageSooner, servePool, serveQueue } from "@longhaul/studies";
import { hostFor } from "./host.ts";

collectGarbageSooner();

const [role, runs, ...plugins] = process.argv.slice(2);

if (role === "pool") servePool((options) => hostFor({ ...options, runs, plugins }));
else await serveQueue(hostFor);
