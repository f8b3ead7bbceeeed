const BYTES = Float32Array.BYTES_PER_ELEMENT;

/**
 * Encodes a vector in a third of the size that JSON would take. It is scaled to length 1, so that a cosine is
 * a dot product.
 */
export function encodeVector(vector: ReadonlyArray<number>): string {
  const length = Math.sqrt(vector.reduce((total, value) => total + value * value, 0)) || 1;
  const bytes = Buffer.alloc(vector.length * BYTES);
  vector.forEach((value, index) => bytes.writeFloatLE(value / length, index * BYTES));
  return bytes.toString("base64");
}

export function decodeVector(text: string): Float32Array {
  const bytes = Buffer.from(text, "base64");
  return Float32Array.from({ length: bytes.length / BYTES }, (_, index) => bytes.readFloatLE(index * BYTES));
}
