import { execFile } from "node:child_process";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { pathOf } from "../../longhaul/test/servers.ts";

/** Installs OpenEnv and verifiers if need be, and gives the folder of their programs. */
export async function openEnvPrograms(): Promise<string> {
  const { stdout } = await promisify(execFile)(pathOf("scripts/services/openenv.sh"));
  return dirname(stdout.trim());
}

/** Gives variables under which those programs have a home of their own, no key, and no telemetry. */
export function variablesFor(programs: string, home: string): Record<string, string | undefined> {
  const isPassedOn = (name: string): boolean =>
    /^(?:SSL_CERT_|UV_|LANG$|HTTPS?_PROXY$|NO_PROXY$)/i.test(name);
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => isPassedOn(name))),
    PATH: `${programs}:${process.env.PATH}`,
    HOME: home,
    DO_NOT_TRACK: "1",
    HF_HUB_OFFLINE: "1",
    HF_HUB_DISABLE_TELEMETRY: "1",
    FASTMCP_CHECK_FOR_UPDATES: "off",
    // The harness of verifiers installs its own packages with uv, which finds most of them in the cache beside the venv.
    UV_CACHE_DIR: join(programs, "../../uv-cache"),
    UV_PYTHON_DOWNLOADS: "never",
    UV_SYSTEM_CERTS: "1",
  };
}
