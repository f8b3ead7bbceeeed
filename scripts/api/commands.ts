import { execFileSync } from "node:child_process";

/** Each command of the built binary with its arguments and flags, as its help gives them. */
export function commandsOf(path: string[] = []): string[] {
  const help = execFileSync(process.execPath, ["bin/longhaul.js", ...path, "--help"], { encoding: "utf8" });
  const termsUnder = (heading: string): string[] =>
    (new RegExp(`^${heading}\\n((?: .*\\n)+)`, "m").exec(help)?.[1] ?? "")
      .split("\n")
      .flatMap((line) => /^ {2}(\S+(?: \S+)*)/.exec(line)?.[1] ?? []);
  const own = [...termsUnder("ARGUMENTS"), ...termsUnder("FLAGS")].map((term) => `    ${term}`);
  const below = termsUnder("SUBCOMMANDS").flatMap((name) => commandsOf([...path, name]));
  return [["longhaul", ...path].join(" "), ...own, ...below];
}
