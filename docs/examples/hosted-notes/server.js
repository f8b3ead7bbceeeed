// A stand-in for a hosted notes service, to try the scaffold against: node server.js PORT
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** @type {Map<string, string>} */
const notes = new Map();

/** @param {import("node:http").IncomingMessage} request */
async function answer(request) {
  if (request.url === "/health") return "ok";
  const { text, query, ids } = /** @type {{ text: string, query: string, ids: string[] }} */ (
    await json(request)
  );
  if (request.url === "/search") {
    const own = ids.flatMap((id) => notes.get(id) ?? []);
    return own.filter((note) => note.toLowerCase().includes(query.toLowerCase()));
  }
  const id = randomUUID();
  notes.set(id, text);
  return { id };
}

createServer((request, response) => {
  answer(request).then(
    (value) => response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(value)),
    () => response.writeHead(400).end(),
  );
}).listen(Number(process.argv[2] ?? 8090), "127.0.0.1", () => console.log("Serving notes."));
