/** Valid input of each kind. */
import { readdirSync, readFileSync } from "node:fs";
import { run } from "longhaul";
import { parse } from "yaml";
import { workbook } from "../../../calibration/test/support.ts";
import { CHAT, LOG, sampleOf } from "../../../interchange/test/transcripts-support.ts";
import { READY_STUDIES } from "../../../studies/src/index.ts";
import { journalLines, tempFolder } from "../support.ts";

export const REAL_MAIL = [
  "From: Kim <kim@home.test>\r\nSubject: =?utf-8?B?Q3LDqG1l?=\r\nMessage-ID: <1@home.test>\r\n\r\n24 Red Bull at $1.45.",
  [
    'From: "Sales, County" <sales@wholesale.test>\nAuto-Submitted: no\nContent-Type: multipart/mixed; boundary=b\n',
    "--b\nContent-Type: text/html; charset=iso-8859-1\nContent-Transfer-Encoding: quoted-printable\n",
    '<h1>Cr=E8me</h1><ol start="3" type="I"><li><a href="x">1.45</a></ol><blockquote><table><tr><td colspan="2">&#36;2</table></blockquote>',
    '--b\nContent-Type: application/pdf\nContent-Disposition: attachment; filename*0="list.pdf"\nContent-Transfer-Encoding: base64\n',
    "JVBERi0=\n--b--",
  ].join("\n"),
];

const DAYS = Array.from({ length: 15 }, (_, index) => index + 10);
const rows = (header: string, row: (day: number) => string): string => [header, ...DAYS.map(row)].join("\n");
export const SALES = [
  rows(
    "Date,Time,Item,Qty,Net Sales,Payment,Machine",
    (day) => `2024-01-${day},9:${day},"Tea, hot",2,$3.${day},Cash,A`,
  ),
  rows(
    "Datum;Artikel;Antal;Pris;Status",
    (day) => `${day}.01.24 14:05;Kaffe ${day % 3};1;1.0${day},50 kr;ok`,
  ),
];
export const WORKBOOK = workbook({
  Sales: [["Date", "Item", "Qty", "Amount"], ...DAYS.map((day) => [45_300.5 + day, "Tea", 2, 3.5])],
});

const blocks = [
  { role: "user", content: [{ type: "text", text: "Any tea?" }] },
  {
    role: "assistant",
    usage: { input_tokens: 10, output_tokens: 5 },
    content: [
      { type: "thinking", thinking: "Look.", signature: "s" },
      { type: "tool_use", id: "a", name: "stock", input: { product: "tea" } },
    ],
  },
  { role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: "3", is_error: false }] },
];
export const TRANSCRIPTS = [[CHAT], blocks, [{ ...LOG, samples: [sampleOf("a")] }]].map((values) =>
  values.map((value) => JSON.stringify(value)).join("\n"),
);

export const STUDIES = [
  ...READY_STUDIES,
  {
    name: "all-keys",
    base: { environment: "vending", model: "scripted", settings: { days: 3 }, limits: { turns: 9 } },
    factors: { memory: ["window", { name: "summary", tokens: 8000 }] },
    seeds: [1, 2],
    repeats: 2,
    baseline: "memory=window",
    contrasts: { c: { "memory=window": 0 } },
    probes: { every: "10d" },
    budgetUsd: 5,
  },
].map((study) => JSON.stringify(study));

const INCIDENT_FOLDER = new URL("../../../studies/incidents/", import.meta.url);
/** Without the days of their warm-ups, which would take most of the time. */
export const INCIDENTS = readdirSync(INCIDENT_FOLDER).map((name) =>
  readFileSync(new URL(name, INCIDENT_FOLDER), "utf8").replace(/(?<=^start:.*days: )\d+/m, "0"),
);
export const asJson = (yaml: string): string => JSON.stringify(parse(yaml));

/** Of a finished run, and of the same run cut off halfway. */
export async function journals(): Promise<string[]> {
  const runs = tempFolder();
  const { id } = await run({ environment: "vending", model: "scripted", settings: { days: 2 } }, { runs });
  const lines = journalLines(runs, id);
  return [lines, lines.slice(0, lines.length / 2), lines.slice(0, 12)].map((some) => `${some.join("\n")}\n`);
}
