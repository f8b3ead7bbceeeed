/* Finds a harness's command on this machine, with the files that it needs in order to run. */
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  accessSync,
  constants,
  existsSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
} from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, resolve, sep } from "node:path";
import { BadInput, quote } from "@longhaul/core";
import { type AllowedHarness, SCRIPT } from "@longhaul/runtime";
import * as Result from "effect/Result";

export interface FoundCommand {
  /** The command, with each file that it names as an absolute path. */
  readonly words: ReadonlyArray<string>;
  /** The files and folders that it must be able to read. */
  readonly needs: ReadonlyArray<string>;
}

/** The parts of an installation, such as Node's or a virtual environment, that its programs need. */
const INSTALLED = ["lib", "lib64", "pyvenv.cfg"];

/** Throws `BadInput` if the program, or a path in `read`, is not there. */
export function findCommand({ harness, read, folder }: AllowedHarness): FoundCommand {
  const [name = "", ...rest] = harness.command;
  const program = pastShim(findProgram(name, folder), folder);
  if (program === undefined) {
    const where = name.includes(sep) ? `is no executable file, from ${folder}` : "is not on the PATH";
    const advice = harness.install === undefined ? "" : ` ${harness.install}`;
    throw new BadInput({ message: `The harness's program ${quote(name)} ${where}.${advice}` });
  }
  const missing = read.find((path) => !existsSync(resolve(folder, path)));
  if (missing !== undefined)
    throw new BadInput({
      message: `"harness.read" names ${quote(missing)}, which does not exist in ${folder}.`,
    });
  const absent = rest.find((word) => SCRIPT.test(word) && !isFile(resolve(folder, word)));
  if (absent !== undefined)
    throw new BadInput({ message: `The harness's script ${quote(absent)} does not exist in ${folder}.` });
  const files = rest.map((word) => (isFile(resolve(folder, word)) ? resolve(folder, word) : undefined));
  return {
    words: [program, ...rest.map((word, at) => files[at] ?? word)],
    needs: [
      ...neededByProgram(program),
      ...files.flatMap((file) => (file === undefined ? [] : [file, ...packagesAbove(file)])),
      ...read.map((path) => resolve(folder, path)),
    ],
  };
}

/**
 * Gives a hash of the scripts and other small files that a command names. A program from npm, such as Codex, counts by
 * its package's manifest too, which has its version.
 */
export function hashOfCommand({ words }: FoundCommand): string {
  const [, ownPackage] =
    /^(.*\/node_modules\/(?:@[^/]+\/)?[^/]+)\//.exec(realpathSync(words[0] as string)) ?? [];
  const [program, ...files] = words as [string, ...string[]];
  // An interpreter such as sh differs from machine to machine, and is no part of the harness.
  const own = interpreterOf(program) === undefined ? [] : [program];
  const hash = createHash("sha256");
  for (const file of [
    ...own,
    ...files,
    ...(ownPackage === undefined ? [] : [join(ownPackage, "package.json")]),
  ])
    if (isAbsolute(file) && isFile(file) && statSync(file).size <= LARGEST_SCRIPT)
      hash.update(readFileSync(file));
  return hash.digest("hex").slice(0, 16);
}

export function findProgram(name: string, folder: string): string | undefined {
  const places = name.includes(sep) ? [folder] : (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return places
    .map((place) => resolve(place, name))
    .find((path) => isFile(path) && Result.isSuccess(Result.try(() => accessSync(path, constants.X_OK))));
}

/**
 * Gives the program that a version manager's shim stands for, since a shim needs the user's home. pyenv, rbenv, asdf
 * and mise all keep theirs in `shims`, and answer `which`.
 */
function pastShim(program: string | undefined, folder: string): string | undefined {
  const [, root, manager] = /^(.*\/\.?(\w+))\/shims\/[^/]+$/.exec(program ?? "") ?? [];
  if (program === undefined || root === undefined || manager === undefined) return program;
  const asked = findProgram(join(root, "bin", manager), folder) ?? findProgram(manager, folder);
  const answer = asked && spawnSync(asked, ["which", basename(program)], { cwd: folder, encoding: "utf8" });
  return answer && answer.status === 0 ? answer.stdout.trim() : program;
}

/** Gives a program with each link on the way to it, the installations of those, and the interpreter that it names. */
export function neededByProgram(program: string): string[] {
  const target = Result.getOrUndefined(Result.try(() => readlinkSync(program)));
  const home = dirname(program);
  const installed = basename(home) === "bin" ? INSTALLED.map((part) => join(home, "..", part)) : [];
  const own = [program, ...installed.filter(existsSync)];
  if (target !== undefined) return [...own, ...neededByProgram(resolve(realpathSync(home), target))];
  const interpreter = interpreterOf(program);
  return [
    ...own,
    ...packagesAbove(program),
    ...(interpreter === undefined ? [] : neededByProgram(interpreter)),
  ];
}

/** A script is smaller than this, and a compiled program is not worth reading. */
const LARGEST_SCRIPT = 1 << 24;

function interpreterOf(program: string): string | undefined {
  const head = statSync(program).size > LARGEST_SCRIPT ? "" : readFileSync(program, "latin1");
  const [, name] = /^#! *(?:\/usr\/bin\/env +(?:-S +)?)?(\S+)/.exec(head) ?? [];
  return name === undefined ? undefined : pastShim(findProgram(name, sep), dirname(program));
}

/** The folders in which Node would look for the imports of a script. */
function packagesAbove(file: string): string[] {
  const head = /\.[cm]?[jt]s$/.test(realpathSync(file)) ? dirname(realpathSync(file)).split(sep) : [];
  return head.map((_, at) => [...head.slice(0, at + 1), "node_modules"].join(sep)).filter(existsSync);
}

function isFile(path: string): boolean {
  return Result.getOrElse(
    Result.try(() => statSync(path).isFile()),
    () => false,
  );
}
