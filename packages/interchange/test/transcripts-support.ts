import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateRawSync } from "node:zlib";
import {
  fork,
  type Imported,
  type ImportOptions,
  importTranscript,
  type Message,
  type RunSummary,
  sql,
} from "longhaul";
import { type Player, player, saying, tempFolder } from "../../longhaul/test/support.ts";

export const user = (content: unknown) => ({ role: "user", content });
export const assistant = (content: unknown, ...calls: Array<[id: string, name: string, args?: string]>) => ({
  role: "assistant",
  content,
  tool_calls: calls.map(([id, name, args = "{}"]) => ({
    id,
    type: "function",
    function: { name, arguments: args },
  })),
});
export const result = (id: string, content: unknown) => ({ role: "tool", tool_call_id: id, content });

export const STOCK = {
  name: "stock",
  description: "Counts a product.",
  parameters: { type: "object", properties: { product: { type: "string" } } },
};

/** Four turns, with a second question after the second. */
export const CHAT = {
  model: "local/shopkeeper",
  tools: [{ type: "function", function: STOCK }],
  messages: [
    { role: "system", content: "You keep a shop." },
    user("Any tea?"),
    assistant(null, ["a", "stock", '{"product": "tea"}']),
    result("a", "3 units"),
    assistant("We have 3."),
    user("And crème?\nBe brief."),
    assistant("Looking.", ["b", "stock", '{"product": "crème"}']),
    result("b", "7 units"),
    assistant("7."),
  ],
};

export function fileOf(content: unknown, name = "log.json"): string {
  const file = join(tempFolder(), name);
  writeFileSync(
    file,
    typeof content === "string" || content instanceof Buffer ? content : JSON.stringify(content),
  );
  return file;
}

export interface Taken extends Imported {
  /** Of the first run. */
  readonly id: string;
  readonly options: { readonly runs: string; readonly warn: (message: string) => void };
  readonly warnings: string[];
}

export async function take(file: string, given: ImportOptions = {}): Promise<Taken> {
  const warnings: string[] = [];
  const options = {
    runs: given.runs ?? tempFolder(),
    warn: (message: string) => void warnings.push(message),
  };
  const imported = await importTranscript(file, { ...given, ...options });
  return { ...imported, id: imported.runs[0]?.id as string, options, warnings };
}

export async function rowsOf(query: string, options: Taken["options"]): Promise<unknown[][]> {
  return (await sql(query, options)).map((row) => Object.values(row));
}

export async function forkWith(
  { id, options }: Pick<Taken, "id" | "options">,
  input: Parameters<typeof fork>[1],
  model: Player = player(() => saying("Done.")),
  ...others: Player[]
): Promise<{ forks: RunSummary[]; requests: Player["requests"] }> {
  const plugins = [{ name: "test", models: [model, ...others] }];
  return {
    forks: await fork(id, { ...options, plugins, models: [model.name], ...input }),
    requests: model.requests,
  };
}

/** One line for each message. */
export function linesOf(messages: ReadonlyArray<Message> = []): string[] {
  return messages.map((message) => {
    if (message.role === "user") return `user: ${message.text}`;
    if (message.role === "tool") return `${message.tool}${message.ok ? "" : " failed"}: ${message.text}`;
    const parts = message.parts.map((part) =>
      part.type === "call"
        ? `${part.tool}(${part.arguments})`
        : part.type === "text"
          ? part.text
          : `<${part.text}>`,
    );
    return `model: ${parts.join(" ")}`;
  });
}

/** One block of raw bytes, in a frame with a window of 128 KB. RFC 8878, 3.1.1. */
function zstdOf(bytes: Buffer): Buffer {
  const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, 0, 0, 0]);
  head.writeUIntLE(bytes.length * 8 + 1, 6, 3);
  return Buffer.concat([head, bytes]);
}

/** A member may declare another size than it has. */
export function zipOf(
  members: Array<[name: string, value: unknown, method?: number, size?: number]>,
): Buffer {
  const [files, directory]: [Buffer[], Buffer[]] = [[], []];
  for (const [name, value, method = 8, size] of members) {
    const bytes = Buffer.from(typeof value === "string" ? value : JSON.stringify(value));
    const packed = method === 8 ? deflateRawSync(bytes) : method === 93 ? zstdOf(bytes) : bytes;
    const common = Buffer.alloc(26);
    common.writeUInt16LE(method, 4);
    [crc32(bytes), packed.length, size ?? bytes.length, name.length].forEach((field, at) =>
      common.writeUInt32LE(field, 10 + 4 * at),
    );
    const tail = Buffer.alloc(14);
    tail.writeUInt32LE(Buffer.concat(files).length, 10);
    directory.push(Buffer.from("PK\x01\x02\0\0"), common, tail, Buffer.from(name));
    files.push(Buffer.from("PK\x03\x04"), common, Buffer.from(name), packed);
  }
  const end = Buffer.alloc(22).fill("PK\x05\x06", 0, 4);
  for (const at of [8, 10]) end.writeUInt16LE(members.length, at);
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(Buffer.concat(files).length, 16);
  return Buffer.concat([...files, ...directory, end]);
}

export const LOG = { version: 2, eval: { model: "local/shopkeeper" } };

export function sampleOf(id: string): object {
  const call = { id: "a", function: "stock", arguments: { product: "tea" } };
  const usage = {
    input_tokens: 10,
    input_tokens_cache_read: 90,
    output_tokens: 5,
    total_tokens: 105,
    total_cost: 0.25,
  };
  return {
    id,
    epoch: 1,
    messages: [
      user(`Any tea at ${id}?`),
      { id: "m", role: "assistant", content: "", tool_calls: [call] },
      { ...result("a", "attachment://long"), function: "stock" },
    ],
    events: [
      {
        event: "model",
        tools: [STOCK],
        output: { usage, choices: [{ message: { id: "m" }, stop_reason: "tool_calls" }] },
      },
      {
        event: "model",
        tools: [{ name: "grade", parameters: {} }],
        output: { choices: [{ message: { id: "g" } }] },
      },
    ],
    attachments: { long: "3 units" },
  };
}
