import { createWriteStream } from "node:fs";
import { PassThrough, type Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { writeWholeWith } from "@longhaul/journal";
import { ZipFile } from "yazl";

export interface Member {
  readonly name: string;
  readonly content: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;
  /** The member is compressed already, and would not shrink further. */
  readonly isPacked?: boolean;
}

/**
 * Writes a zip, and asks for each member once the one before has been read. The file replaces an older one
 * only once it is whole.
 */
export function writeZip(path: string, members: AsyncIterable<Member>): Promise<void> {
  return writeWholeWith(path, (draft) => zipTo(draft, members));
}

async function zipTo(draft: string, members: AsyncIterable<Member>): Promise<void> {
  const zip = new ZipFile();
  const abort = new AbortController();
  const { signal } = abort;
  async function feed(): Promise<void> {
    for await (const { name, content, isPacked } of members) {
      const inlet = new PassThrough();
      zip.addReadStream(inlet, name, { compress: !isPacked });
      await pipeline(content, inlet, { signal });
    }
    zip.end();
  }
  const written = pipeline(zip.outputStream as Readable, createWriteStream(draft, { flush: true }), {
    signal,
  });
  try {
    await Promise.all([written, feed()]);
  } finally {
    abort.abort();
    await Promise.allSettled([written]);
  }
}
