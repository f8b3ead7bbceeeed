import { decodeFields } from "@longhaul/core";
import * as Result from "effect/Result";
import { settings } from "../src/settings.ts";

export const defaultSettings = Result.getOrThrow(decodeFields(settings, {}, { noun: "setting" }));
