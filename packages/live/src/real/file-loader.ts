import { statSync } from "node:fs";
import { dirname } from "node:path";
import { BadInput, type Environment } from "@longhaul/core";
import { readSettingsFile, type SettingsFile } from "@longhaul/journal/settings-file";
import { type LiveFile, readLiveFile } from "./file.ts";

/** Reads the owner's file again whenever it has changed, since the owner may edit it while the business runs. */
export class LiveFileLoader {
  readonly #path: string;
  readonly #environment: Environment;
  #written: SettingsFile | undefined;
  #loaded: { readonly modifiedAt: number | undefined; readonly file: LiveFile } | undefined;

  constructor(path: string, environment: Environment) {
    this.#path = path;
    this.#environment = environment;
  }

  /** Gives the same object for as long as the file has not changed. Throws `BadInput`. */
  load(): LiveFile {
    const modifiedAt = statSync(this.#path, { throwIfNoEntry: false })?.mtimeMs;
    if (this.#loaded && this.#loaded.modifiedAt === modifiedAt) return this.#loaded.file;
    this.#written = readSettingsFile(this.#path, "live");
    const { content } = this.#written;
    const file = this.withLine(() => readLiveFile(content, this.#environment, dirname(this.#path)));
    this.#loaded = { modifiedAt, file };
    return file;
  }

  /** Runs a check of something that came from the file. A `BadInput` then names the line at fault. */
  withLine<A>(check: () => A): A {
    try {
      return check();
    } catch (cause) {
      return this.rethrowWithLine(cause);
    }
  }

  rethrowWithLine(cause: unknown): never {
    throw this.#written && cause instanceof BadInput ? this.#written.locate(cause.message) : cause;
  }
}
