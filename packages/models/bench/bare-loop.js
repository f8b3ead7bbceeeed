// Posts each line of a file, as a loop with no harness would: it serialises the request, and reads the reply.
import { readFileSync } from "node:fs";
import { request } from "node:http";

const [file = "", base = "", transport = ""] = process.argv.slice(2);
const url = `${base}/chat/completions`;
const options = { method: "POST", headers: { "content-type": "application/json" } };
const POSTERS = {
  fetch: async (body) => (await fetch(url, { ...options, body })).text(),
  "node:http": (body) =>
    new Promise((resolve) => request(url, options, (reply) => reply.resume().on("end", resolve)).end(body)),
};

const bodies = readFileSync(file, "utf8")
  .split("\n")
  .map((line) => JSON.parse(line));
for (const body of bodies) await POSTERS[transport](JSON.stringify(body));
