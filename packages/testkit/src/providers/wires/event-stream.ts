import { crc32 } from "node:zlib";
import type { Fields } from "../json.ts";

// The layout of a frame is that of Smithy's specification of Amazon event streams.

export const EVENT_STREAM = "application/vnd.amazon.eventstream";
const STRING_TYPE = 7;
/** Two lengths and a checksum come before the headers, and a second checksum follows the payload. */
const FRAMING_BYTES = 16;

export function eventFrame(type: string, payload: Fields): Uint8Array {
  return frame({ ":message-type": "event", ":event-type": type }, payload);
}

export function exceptionFrame(type: string, message: string): Uint8Array {
  return frame({ ":message-type": "exception", ":exception-type": type }, { message });
}

function frame(headers: Readonly<Record<string, string>>, payload: Fields): Uint8Array {
  const head = Buffer.concat(Object.entries({ ...headers, ":content-type": "application/json" }).map(header));
  const body = Buffer.from(JSON.stringify(payload));
  const lengths = Buffer.concat([uint(FRAMING_BYTES + head.length + body.length, 4), uint(head.length, 4)]);
  return withChecksum(Buffer.concat([withChecksum(lengths), head, body]));
}

function header([name, value]: [string, string]): Buffer {
  const parts = [uint(name.length, 1), Buffer.from(name), uint(STRING_TYPE, 1)];
  return Buffer.concat([...parts, uint(value.length, 2), Buffer.from(value)]);
}

function withChecksum(bytes: Buffer): Buffer {
  return Buffer.concat([bytes, uint(crc32(bytes), 4)]);
}

function uint(value: number, size: number): Buffer {
  const bytes = Buffer.alloc(size);
  bytes.writeUIntBE(value, 0, size);
  return bytes;
}
