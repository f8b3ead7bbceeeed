import { Command } from "effect/cli";
import { root } from "../root.ts";
import { check, create, list } from "./authoring.ts";
import { calibrate } from "./calibrating.ts";
import { live } from "./going-live.ts";
import { importing } from "./importing.ts";
import { audit, detect, probe, tasks } from "./overseeing.ts";
import { call, fork, resume, run } from "./playing.ts";
import { exportTables, report, sql } from "./reading.ts";
import { mcp } from "./serving-mcp.ts";
import { serve } from "./serving-openenv.ts";
import { studying } from "./studying.ts";
import { view } from "./viewing.ts";

export const longhaul = root.pipe(
  Command.withSubcommands([
    run,
    call,
    resume,
    fork,
    ...studying,
    mcp,
    serve,
    live,
    tasks,
    detect,
    probe,
    audit,
    view,
    sql,
    report,
    exportTables,
    calibrate,
    importing,
    check,
    create,
    list,
  ]),
);
