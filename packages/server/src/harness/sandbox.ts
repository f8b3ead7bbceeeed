/*
 * Confines a harness with bubblewrap. It gets the system's programs and its own files to read, two folders to write
 * in, its own processes, and a network that has only loopback.
 */
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve, sep } from "node:path";
import { BadInput, headOf } from "@longhaul/core";
import { findProgram } from "./command.ts";

/** Where a confined harness finds its two folders. They are the same in every run, and so tell it nothing. */
export const INSIDE = { home: "/harness/home", work: "/harness/work" };

const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];
/** The rest of /etc may hold passwords and the addresses of private registries. */
const SYSTEM_SETTINGS = ["alternatives", "ld.so.cache", "ssl/certs", "hosts", "passwd", "group"];
const FRESH_FOLDERS = ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"];
const ISOLATION = [
  "--unshare-all",
  "--unshare-user",
  "--cap-drop",
  "ALL",
  "--die-with-parent",
  "--new-session",
];

export interface Confinement {
  /** The files and folders that it may read, at their own paths. */
  readonly needs: ReadonlyArray<string>;
  readonly runsDir: string;
  /** Its two folders, as this machine has them. */
  readonly home: string;
  readonly work: string;
}

/** Gives the words that go before a command to confine it. */
export function confined({ needs, runsDir, home, work }: Confinement): string[] {
  const own = [...new Set(needs)].filter((path) => !SYSTEM.some((folder) => isWithin(path, folder)));
  const outermost = own.filter((path) => !own.some((other) => other !== path && isWithin(path, other)));
  // Longhaul's own package has the rules of each business, with what the agent is meant to find out.
  const rules = needs
    .filter((path) => basename(path) === "node_modules")
    .map((path) => join(path, "longhaul"));
  // In a container the user's own folders may lie among the system's, as /usr/src/app does.
  const personal = [process.cwd(), homedir()].filter((path) => !SYSTEM.includes(path));
  const hiddenInSystem = placesInMounts(SYSTEM, personal);
  const uncovered = needs.filter((path) => hiddenInSystem.some((folder) => isWithin(path, folder)));
  const writable = ["--bind", home, INSIDE.home, "--bind", work, INSIDE.work, "--chdir", INSIDE.work];
  return [
    ...base(),
    ...hiddenInSystem.flatMap((path) => ["--tmpfs", path]),
    ...[...outermost, ...uncovered].flatMap(readOnly),
    ...placesInMounts([...SYSTEM, ...outermost], [runsDir, ...rules]).flatMap((path) => ["--tmpfs", path]),
    ...writable,
    "--",
  ];
}

let isKnownToWork = false;

/** Throws `BadInput` if this machine cannot confine a command. */
export function checkSandbox(): void {
  if (isKnownToWork) return;
  const [program, ...args] = [...base(), "--", "/usr/bin/env"];
  const { status, stderr, error } = spawnSync(program, args, { encoding: "utf8", env: {} });
  if (status !== 0)
    throw cannotConfine(`bubblewrap does not work here: ${headOf(error?.message ?? stderr.trim(), 300)}.`);
  isKnownToWork = true;
}

function base(): string[] {
  const bubblewrap = findProgram("bwrap", sep);
  if (bubblewrap === undefined)
    throw cannotConfine("That takes Linux and bubblewrap, as from: apt install bubblewrap.");
  return [
    bubblewrap,
    ...ISOLATION,
    ...FRESH_FOLDERS,
    ...SYSTEM.filter(existsSync).flatMap(readOnly),
    ...SYSTEM_SETTINGS.flatMap((name) => ["--ro-bind-try", `/etc/${name}`, `/etc/${name}`]),
  ];
}

/** A link to a program stays a link, since a program finds its libraries by where it really is. */
function readOnly(path: string): string[] {
  const isLinkedProgram = lstatSync(path).isSymbolicLink() && /^\.?bin$/.test(basename(dirname(path)));
  return isLinkedProgram
    ? ["--symlink", resolve(realpathSync(dirname(path)), readlinkSync(path)), path]
    : ["--ro-bind", path, path];
}

/** Gives the places at which these folders would show, inside any of the mounts. */
function placesInMounts(mounts: ReadonlyArray<string>, folders: ReadonlyArray<string>): string[] {
  const real = folders.filter(existsSync).map((folder) => realpathSync(folder));
  return mounts.filter(existsSync).flatMap((mount) => {
    const source = realpathSync(mount);
    return real.flatMap((folder) =>
      isWithin(folder, source) ? join(mount, folder.slice(source.length)) : [],
    );
  });
}

function isWithin(path: string, folder: string): boolean {
  return `${path}${sep}`.startsWith(join(folder, sep));
}

function cannotConfine(why: string): BadInput {
  return new BadInput({
    message: `A harness is confined, so that it cannot read the journal, your files or your keys. ${why} To run it with all your rights instead, add --unconfined.`,
  });
}
