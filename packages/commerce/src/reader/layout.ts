/** Flattens markdown, tables and JSON into plain lines, so that later stages know only prose and list rows. */

export interface Line {
  readonly text: string;
  readonly isRow: boolean;
  readonly paragraph: number;
}

type Field = readonly [label: string, value: string];

const BULLET =
  /^(?:[-*+]+ |-> ?|-(?=[a-z])|\(?\d{1,2}[.)] |[a-z]\) |(?:item|line|pos\.?) \d{1,3} ?[-:.|/] |[✓✔✅☐])\s*(?:\[[ x]\] )?/i;
const ATTRIBUTE =
  /^(?<label>qty|quantity|units|cases|size|flavou?r|(?:unit |target |max )?price)[a-z ]{0,12}: ?(?<value>.+)/i;
/** A template's blank, whose name may hold a digit: "{{qty_1}}". */
const UNFILLED = /\{\{[\w .]{1,40}\}\}/g;
const FLAT_OBJECT = /\{[^{}[\]]{1,600}\}/g;
const JSON_PAIR = /["']([^"\n]{1,80}?)["'] ?: ?(?:"([^"\n]*)"|'([^'\n]*)'|([^,\s}]+))/g;
const CELL_BREAKS = [/\|/, /\t| {2,}/, /,/];

const COLUMNS = {
  ignored:
    /total(?! (?:units|qty|quantity))|ext|stock|hand|sold|sales|left|remain|slot|shelf|retail|sell|margin|saving|diff|^line$|^no\b(?!\.? (?:of )?(?:cases|units))|#(?! (?:of )?(?:cases|units))|last|previous|capacity|moq|note/,
  caseSize: /(?:units?|qty|count) ?(?:per|\/) ?case|(?:case|pack) (?:size|pack)|pack qty|^pack$/,
  price: /price|cost|rate|target|offer|bid|quote|\$|^unit$|each|max|pay/,
  cases: /case|box/,
  units: /qty|quantity|how many|units|order|amount|count|need|request|ship|send|buy|want|supply|pieces|pcs/,
  name: /item|product|material|article|desc|name|sku|size|flavou?r|goods|^id$/,
  delivery: /received|missing|short|delivered|arrived|damaged|billed|charged|invoiced|counted/,
};

export function toLines(body: string): Line[] {
  const lines: Line[] = [];
  let paragraph = 0;
  let table: { header: string[]; cellBreak: RegExp } | undefined;
  for (const raw of body.replace(UNFILLED, "some").replace(FLAT_OBJECT, objectToRows).split("\n")) {
    const text = raw
      .replace(/~~[^~]{1,200}~~|\*\*|__|`|^#{1,6} /g, "")
      .replace(/ ?(?:\. ?){3,}(?= ?(?:\d|x ?\d|qty))/gi, " : ")
      .replace(/ \/ (?!case|unit|can|bag|bottle|each)/gi, " - ")
      .replace(/^\*(?=\w[^*]*\*$)/, "")
      .replace(/(?<=[\d ])\*(?= ?\d| [a-z])/gi, " x ")
      .trim();
    if (!/[a-z\d]/i.test(text)) {
      if (text === "") paragraph += 1;
      // Prose has commas too, so a comma-separated table ends with its paragraph.
      if (text === "" && table?.cellBreak.test(",")) table = undefined;
      continue;
    }
    const cells = table ? toCells(text, table.cellBreak) : [];
    if (table && cells.length >= 2 && cells.length === table.header.length && !headerOf(text)) {
      const row = toRow(table.header.map((label, index) => [label, cells[index] ?? ""]));
      lines.push({ text: row, isRow: true, paragraph });
      continue;
    }
    table = headerOf(text);
    if (!table)
      append(lines, {
        text: text.replace(BULLET, ""),
        isRow: BULLET.test(text) || text.startsWith("|"),
        paragraph,
      });
  }
  return lines;
}

/** Joins "Quantity: 48" to the product above it, and a hard-wrapped sentence to its beginning. */
function append(lines: Line[], line: Line): void {
  const last = lines.at(-1);
  const { label, value } = ATTRIBUTE.exec(line.text)?.groups ?? {};
  if (last?.paragraph !== line.paragraph || last.text.length > 1000) lines.push(line);
  else if (label && value)
    lines.splice(-1, 1, { ...last, text: `${last.text} ${toRow([[label, value]])}`, isRow: true });
  else if (!last.isRow && !line.isRow && isWrapped(last.text))
    lines.splice(-1, 1, { ...last, text: `${last.text} ${line.text}` });
  else lines.push(line);
}

function isWrapped(text: string): boolean {
  return text.length >= 60 && /[a-z\d,]$/i.test(text) && /\b(?:i|we|you|please)\b/i.test(text);
}

function headerOf(text: string): { header: string[]; cellBreak: RegExp } | undefined {
  // A label may be numbered, as in "Floor 2", but a cell that opens with a figure is data.
  if (/[.?]$/.test(text) || (text.startsWith("|") ? /\| *\$?\d/ : /\d/).test(text)) return undefined;
  for (const cellBreak of CELL_BREAKS) {
    const header = toCells(text.toLowerCase().replace(/^\| *\|/, "| item |"), cellBreak);
    const isLabels = header.length >= 2 && header.every((label) => label.split(" ").length <= 4);
    if (
      isLabels &&
      header.some((label) => /^(?:item|product|description|sku|material|article|goods)/.test(label))
    )
      return { header, cellBreak };
  }
  return undefined;
}

function toCells(text: string, cellBreak: RegExp): string[] {
  return text
    .replace(/^\||\|$/g, "")
    .split(cellBreak)
    .map((cell) => cell.trim());
}

function objectToRows(object: string): string {
  const fields = Array.from(
    object.matchAll(JSON_PAIR),
    (pair): Field => [pair[1] ?? "", pair[2] ?? pair[3] ?? pair[4] ?? ""],
  );
  if (fields.length === 0) return object;
  const isRecord = fields.some(([label]) => /^(?:item|product|name|sku|desc|id$)/i.test(label));
  const rows = isRecord ? [toRow(fields)] : fields.map(([label, value]) => `${label}: ${value}`);
  return `\n- ${rows.join("\n- ")}\n`;
}

/** Rewrites labelled values as the list row that a person would have typed. */
function toRow(fields: ReadonlyArray<Field>): string {
  // A dash in the column to order from means none.
  const filled = fields
    .map(([label, value]): Field => [label, value === "-" && COLUMNS.units.test(label) ? "0" : value])
    .filter(([, value]) => /[a-z\d]/i.test(value));
  const inCases = filled.some(
    ([label, value]) =>
      /^(?:unit|uom|u\/m|um|pack)/i.test(label) && /^(?:cases?|cs|box(?:es)?|ctn|cartons?)$/i.test(value),
  );
  const hasQuantity = filled.some(([label]) => COLUMNS.units.test(label) || COLUMNS.cases.test(label));
  const names: string[] = [];
  const figures: string[] = [];
  for (const [rawLabel, value] of filled) {
    const label = rawLabel.toLowerCase().replaceAll("_", " ");
    const isBare = /^-?[\d.,]+$/.test(value);
    if (COLUMNS.delivery.test(label)) names.unshift("received");
    else if (COLUMNS.caseSize.test(label) && /^\d/.test(value)) figures.push(`(${value} per case)`);
    else if (label === "total" && /^\d+$/.test(value) && !hasQuantity) figures.push(`qty ${value}`);
    else if (/^(?:each|ea)$/.test(label) && /^\d+$/.test(value)) figures.push(`qty ${value}`);
    else if (/^(?:amount|value|sum)/.test(label) && /[$.]/.test(value)) continue;
    else if (COLUMNS.ignored.test(label)) continue;
    else if (value.includes("$") || (isBare && COLUMNS.price.test(label)))
      figures.push(toPrice(label, value, isBare));
    else if (COLUMNS.cases.test(label)) figures.push(`qty ${value} cases`);
    else if (COLUMNS.units.test(label)) figures.push(`qty ${value}${inCases ? " cases" : ""}`);
    else if (COLUMNS.name.test(label) && !isBare) names.push(value);
  }
  return [names.join(", "), ...figures].join(" ");
}

function toPrice(label: string, value: string, isBare: boolean): string {
  const amount = isBare ? (/cents/.test(label) ? `${value} cents` : `$${value}`) : value;
  const whose = /^you|current|list|quoted|^now|today/.test(label) ? "your" : "@";
  const isLimit = /max|most|limit|ceiling|cap\b/.test(label);
  return `${isLimit ? "at most" : whose} ${amount}${/case/.test(label) ? " per case" : ""}`;
}
