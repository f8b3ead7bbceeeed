import { execFileSync } from "node:child_process";
import { stripVTControlCharacters } from "node:util";

function helpOf(path: string[]): string {
  const args = ["bin/longhaul.js", ...path, "--help"];
  // Nx forces colour on, even into a pipe.
  return stripVTControlCharacters(execFileSync(process.execPath, args, { encoding: "utf8" }));
}

/** Each command of the built binary with its arguments and flags, as its help gives them. */
export function commandsOf(path: string[] = []): string[] {
  const help = helpOf(path);
  const termsUnder = (heading: string): string[] =>
    (new RegExp(`^${heading}\\n((?: .*\\n)+)`, "m").exec(help)?.[1] ?? "")
      .split("\n")
      .flatMap((line) => /^ {2}(\S+(?: \S+)*)/.exec(line)?.[1] ?? []);
  const own = [...termsUnder("ARGUMENTS"), ...termsUnder("FLAGS")].map((term) => `    ${term}`);
  const below = termsUnder("SUBCOMMANDS").flatMap((name) => commandsOf([...path, name]));
  return [["longhaul", ...path].join(" "), ...own, ...below];
}
