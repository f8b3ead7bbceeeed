/*
 * The first process inside a harness's sandbox. It listens on loopback there, and hands that socket out to Longhaul,
 * which is how the harness reaches Longhaul's servers and nothing else. It then starts the command that it is sent.
 * It is given to Node as text, so that the sandbox needs no file of Longhaul's.
 */
export const LAUNCHER = `
const server = require("node:net").createServer().listen(0, "127.0.0.1", () => {
  process.send("listening", server, () => server.close());
});
// Without a sandbox, nothing else would end the command when Longhaul is killed.
process.on("disconnect", () => process.kill(0, "SIGKILL"));
process.once("message", ({ words: [program, ...args], env }) => {
  require("node:child_process")
    .spawn(program, args, { env, stdio: "inherit" })
    .on("error", ({ message }) => {
      console.error(message);
      process.exit(127);
    })
    .on("exit", (code) => process.exit(code ?? 1));
});
`;
