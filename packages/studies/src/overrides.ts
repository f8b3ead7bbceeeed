import type { Json } from "@longhaul/core";
import { withPath } from "@longhaul/runtime";
import type { Overrides } from "./kind.ts";

/** Applies a command's changes. A path that starts with one of `fields` is the file's own, and any other is in its base. */
export function withChanges(written: object, fields: object, { changes = {} }: Overrides): object {
  return Object.entries(changes).reduce<object>((result, [path, value]) => {
    if (Object.hasOwn(fields, path.split(".")[0] as string)) return withPath(result, path, value) as object;
    // The change goes last among the base's keys, so that it wins however the file spelt the same path.
    const { [path]: _earlier, ...others } = (result as { base?: Record<string, Json> }).base ?? {};
    return { ...result, base: { ...others, [path]: value } };
  }, written);
}
