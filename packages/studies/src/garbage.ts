import { setFlagsFromString } from "node:v8";

/**
 * Requests in flight outlive the young heap, and V8 would let them pile up to four times what is still in use.
 * The setting holds for the whole process, so the library leaves its caller's alone.
 */
export function collectGarbageSooner(): void {
  setFlagsFromString("--heap-growing-percent=50");
}
