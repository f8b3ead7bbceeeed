// The entry of each process in a study's pool. Its arguments are the runs folder and the plugins.
import { serve } from "@longhaul/studies";
import { hostFor } from "./host.ts";

const [runs, ...plugins] = process.argv.slice(2);

serve((warn) => hostFor({ runs, plugins, warn }));
