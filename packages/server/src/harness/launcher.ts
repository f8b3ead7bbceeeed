/*
 * The first process inside a harness's sandbox. It listens on loopback there, and hands that socket out to Longhaul,
 * which is how the harness reaches Longhaul's servers and nothing else. It then starts the command that it is sent.
 * It is given to Node as text, so that the sandbox needs no file of Longhaul's.
 */
export const LAUNCHER = `
const server = require("node:net").createServer().listen(0, "127.0.0.1", () => {
  process.send("listening", server, () => server.close());
});
const leave = () => process.exit(1);
process.on("disconnect", leave);
process.once("message", ({ words: [program, ...args], env, isConfined }) => {
  process.off("disconnect", leave);
  // A sandbox ends with Longhaul, and must keep no line to it. Without one, the line tells when Longhaul has gone.
  if (isConfined) process.disconnect();
  else process.on("disconnect", () => process.kill(0, "SIGKILL"));
  require("node:child_process")
    .spawn(program, args, { env, stdio: "inherit" })
    .on("error", ({ message }) => {
      console.error(message);
      process.exit(127);
    })
    .on("exit", (code) => process.exit(code ?? 1));
});
`;
