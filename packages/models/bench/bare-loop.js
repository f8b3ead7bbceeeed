// Posts each line of a file, as a loop with no harness would: it serialises the request, and reads the reply.
import { readFileSync } from "node:fs";

const [file = "", url = ""] = process.argv.slice(2);
const requests = readFileSync(file, "utf8")
  .split("\n")
  .map((line) => JSON.parse(line));
for (const request of requests) {
  const headers = { "content-type": "application/json" };
  await (
    await fetch(`${url}/chat/completions`, { method: "POST", headers, body: JSON.stringify(request) })
  ).text();
}
