import { blocksOf, type Conversation, callsIn, type Entry, merged, openLoop } from "../conversation.ts";
import { Rejection } from "../json.ts";
import { type Evidence, type Profile, versionOf } from "./profile.ts";

/** What stands in for the signature of another model's call. The field holds bytes, so either form does. */
const SKIP = "skip_thought_signature_validator";
const SKIPS = [SKIP, Buffer.from(SKIP).toString("base64")];

export function gemini(model: string): Profile {
  const needsSignatures = versionOf(model) >= 3;
  return {
    cache: { needsMarkers: false, tokensMin: needsSignatures ? 4096 : 2048, billsWrites: false },
    callId: (hash) => hash.slice(0, 12),
    reasoning({ thinking }) {
      if (thinking.mode === "off") return needsSignatures && "hidden";
      return thinking.shown ? "shown" : "hidden";
    },
    admit(conversation, evidence) {
      const misnamed = conversation.tools.find(({ name }) => !/^[a-zA-Z_][\w.:-]{0,127}$/.test(name));
      if (misnamed) {
        throw new Rejection(
          `Invalid function name ${misnamed.name}. Must start with a letter or an underscore.`,
        );
      }
      const contents = merged(conversation.entries, ["tool"]).filter(({ role }) => role !== "system");
      checkOrder(contents);
      checkSignatures(conversation, evidence);
      if (needsSignatures && evidence.signs) openLoop(contents).forEach(checkSigned);
      return conversation;
    },
  };
}

function checkOrder(contents: ReadonlyArray<Entry>): void {
  if (contents.length === 0) throw new Rejection("contents is not specified");
  let callCount = 0;
  for (const [at, { role, blocks }] of contents.entries()) {
    if (blocks.length === 0) throw new Rejection(`contents[${at}].parts: contents.parts must not be empty.`);
    if (blocks.filter((block) => block.type === "result").length !== callCount) {
      throw new Rejection(
        "Please ensure that the number of function response parts is equal to the number of function call " +
          "parts of the function call turn.",
      );
    }
    callCount = callsIn(blocks).length;
    if (callCount > 0 && (role !== "assistant" || (contents[at - 1]?.role ?? role) === role)) {
      throw new Rejection(
        "Please ensure that function call turn comes immediately after a user turn or after a function " +
          "response turn.",
      );
    }
  }
  if (contents.at(-1)?.role === "assistant") {
    throw new Rejection("Requests ending with a model turn are not supported.");
  }
}

function checkSignatures({ model, entries }: Conversation, { signer }: Evidence): void {
  for (const block of blocksOf(entries)) {
    if (block.type === "result" || block.signature === undefined || SKIPS.includes(block.signature)) continue;
    if (signer.open(block.signature)?.model !== model) throw new Rejection("Corrupted thought signature.");
  }
}

function checkSigned({ blocks }: Entry): void {
  const [first] = callsIn(blocks);
  if (!first || first.signature !== undefined) return;
  throw new Rejection(`Function call is missing a thought_signature in functionCall parts: ${first.tool}.`);
}
