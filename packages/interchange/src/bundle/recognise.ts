import { existsSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { MARKER } from "./format.ts";

/** Goes by the name of a zip's first member, so a bundle that was cut short is still known for one. */
export async function isBundle(file: string): Promise<boolean> {
  // Reading a pipe would take its start away.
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
