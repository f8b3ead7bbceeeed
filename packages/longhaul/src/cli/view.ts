import { view } from "../view.ts";
import { print, printJson } from "./output.ts";
import type { Shared } from "./root.ts";

export async function viewCommand(
  { port }: { readonly port: number | undefined },
  shared: Shared,
): Promise<void> {
  const viewer = await view({ ...shared, port });
  const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));
  if (shared.json) printJson({ url: viewer.url });
  else
    print(
      `The runs in ${shared.runs} are at:\n  ${viewer.url}\nWhoever has that link can fork, play and approve. Ctrl-C stops it.`,
    );
  await stopped;
  await viewer.close();
}
