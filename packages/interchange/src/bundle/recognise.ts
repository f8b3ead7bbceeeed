import { existsSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { MARKER } from "./format.ts";

/**
 * Whether a file is a bundle. It goes by the name of the zip's first member, so a bundle that was cut short
 * is still recognised.
 */
export async function isBundle(file: string): Promise<boolean> {
  // A pipe is not examined, because reading would consume its start.
  if (!existsSync(file) || !statSync(file).isFile()) return false;
  const NAME_OFFSET = 30;
  const handle = await open(file);
  try {
    const { buffer } = await handle.read(Buffer.alloc(NAME_OFFSET + MARKER.length));
    return buffer.toString("latin1", 0, 2) === "PK" && buffer.toString("latin1", NAME_OFFSET) === MARKER;
  } finally {
    await handle.close();
  }
}
