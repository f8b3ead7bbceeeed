import { randomUUID } from "node:crypto";
import { chmodSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** Replaces a file only once the new one is whole, so that a full disk or a kill leaves the old one as it was. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  const draft = draftFor(path);
  try {
    // Only a draft is flushed, since a pipe cannot be.
    writeFileSync(draft.path, content, { flush: draft.path !== resolve(path) });
    draft.publish();
  } finally {
    draft.discard();
  }
}

/**
 * Like `writeWhole`, for a file that is slow to make: `write` makes the file at the absolute path that it is
 * given.
 */
export async function writeWholeWith<A>(path: string, write: (draft: string) => Promise<A>): Promise<A> {
  const draft = draftFor(path);
  try {
    const result = await write(draft.path);
    draft.publish();
    return result;
  } finally {
    draft.discard();
  }
}

interface Draft {
  readonly path: string;
  publish(): void;
  discard(): void;
}

function draftFor(path: string): Draft {
  const old = statSync(path, { throwIfNoEntry: false });
  // A rename would put a plain file in the place of a pipe or a device, such as /dev/stdout.
  if (old && !old.isFile()) return { path: resolve(path), publish() {}, discard() {} };
  // A link to the old file stays a link, and leads to the new one.
  const target = old ? realpathSync(path) : resolve(path);
  const draft = join(dirname(target), `.${randomUUID()}.part`);
  return {
    path: draft,
    publish() {
      if (old) chmodSync(draft, old.mode);
      renameSync(draft, target);
    },
    discard: () => rmSync(draft, { force: true }),
  };
}
