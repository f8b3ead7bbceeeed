import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer as createProxy } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { createServer } from "node:tls";
import { expect, it, onTestFinished, vi } from "vitest";
import { cli, tempFolder } from "../../longhaul/test/support.ts";
import { operator, serve } from "./support.ts";

it("speaks to a provider over TLS, also through a proxy, and sends nothing to one whose certificate it cannot trust", async () => {
  const folder = tempFolder();
  const request = "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=mock";
  execFileSync("openssl", [...request.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], {
    cwd: folder,
    stdio: "ignore",
  });
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(folder, name)));
  const mock = await serve("anthropic", { model: operator });
  const front = createServer({ key, cert }, (socket) => {
    const behind = connect(Number(new URL(mock.url).port), "127.0.0.1");
    socket.pipe(behind).pipe(socket);
    for (const end of [socket, behind]) end.on("error", () => {});
  });
  await once(front.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void front.close());
  vi.stubEnv("ANTHROPIC_BASE_URL", `https://127.0.0.1:${(front.address() as AddressInfo).port}/v1`);

  const refused = await cli(folder, "run", "vending", "--model", mock.model, "--days", "2", "--id", "a");
  expect([refused.code, mock.requests]).toEqual([3, []]);
  expect(refused.stdout + refused.stderr).toContain("self-signed certificate");

  vi.stubEnv("NODE_EXTRA_CA_CERTS", join(folder, "cert"));
  const resumed = await cli(folder, "resume", "a", "--json");
  expect(JSON.parse(resumed.stdout)).toMatchObject({ status: "finished", days: 2 });

  const tunnels: unknown[] = [];
  const proxy = createProxy().on("connect", ({ url }, socket) => {
    tunnels.push(url);
    const behind = connect((front.address() as AddressInfo).port, "127.0.0.1");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(behind).pipe(socket);
    for (const end of [socket, behind]) end.on("error", () => {});
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  vi.stubEnv("HTTPS_PROXY", `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`);
  const proxied = JSON.parse(
    (await cli(folder, "run", "vending", "--model", mock.model, "--days", "2", "--json")).stdout,
  );
  expect(proxied.status).toBe("finished");
  expect(tunnels).toEqual(Array(proxied.turns).fill(`127.0.0.1:${(front.address() as AddressInfo).port}`));
});
