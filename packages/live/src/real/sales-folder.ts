import { createHash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { openSales, type SaleLine } from "@longhaul/calibration";
import { messageOf, plural, toMinor } from "@longhaul/core";
import type { SalesRow } from "../business/protocol.ts";
import type { LiveFile } from "./file.ts";
import { productIn } from "./products.ts";

/** A file that was written more lately may not be whole. */
const SETTLED_MS = 2000;
/** Hidden files, Office's locks, and downloads in progress. */
const NOT_AN_EXPORT = /^[.~]|\.(?:tmp|part|crdownload|download)$|^(?:thumbs\.db|desktop\.ini)$/i;
/** More is a card's number or a barcode in the wrong column, and could overflow the books. */
const MOST = { units: 1e7, amount: toMinor(1e7) };

export interface Drop {
  /** By where they stand: the file, the sheet and the line. */
  readonly rows: Map<string, SalesRow>;
  readonly troubles: string[];
}

/** Reads each export in a folder, once for each time that it changes. */
export class SalesFolder {
  readonly #file: LiveFile;
  readonly #versions = new Map<string, string>();
  /** By name, since an export repeats a few of them many times. */
  readonly #products = new Map<string, string | null>();

  constructor(file: LiveFile) {
    this.#file = file;
  }

  async read(): Promise<Drop> {
    const { folder } = this.#file.sales;
    const drop: Drop = { rows: new Map(), troubles: [] };
    for (const name of readdirSync(folder)
      .filter((each) => !NOT_AN_EXPORT.test(each))
      .toSorted()) {
      const stats = statSync(join(folder, name), { throwIfNoEntry: false });
      const version = `${stats?.size} ${stats?.mtimeMs}`;
      if (
        !stats?.isFile() ||
        Math.abs(Date.now() - stats.mtimeMs) < SETTLED_MS ||
        this.#versions.get(name) === version
      )
        continue;
      this.#versions.set(name, version);
      // A person is told nothing twice, and each day's export may have the same name.
      const title = `${name} of ${stats.mtime.toISOString().slice(0, 16).replace("T", " ")} UTC`;
      await this.#readFile(name, title, drop).catch((cause: unknown) =>
        drop.troubles.push(
          `The export ${title} was not read. ${messageOf(cause)} Such options go under "sales" in the live file.`,
        ),
      );
    }
    return drop;
  }

  async #readFile(name: string, title: string, drop: Drop): Promise<void> {
    const { folder, site, ...options } = this.#file.sales;
    const isOurs = (place: string | null): boolean =>
      site === undefined || place?.toLowerCase() === site.trim().toLowerCase();
    const [rows, lost, alike] = [new Map<number, SalesRow>(), [] as string[], new Map<string, number>()];
    let others = 0;
    for await (const line of (await openSales(join(folder, name), options)).lines()) {
      if (line.kind === "skipped") {
        if (line.isLoss) lost.push(`line ${line.line} (${line.reason})`);
      } else if (!isOurs(line.machine) && !isOurs(line.location)) others++;
      else if (Math.abs(line.units) > MOST.units || Math.abs(line.amount ?? 0) > MOST.amount)
        lost.push(`line ${line.line} (a figure over ten million)`);
      else rows.set(line.line, this.#rowOf(line, alike));
    }
    for (const [line, row] of rows) drop.rows.set(JSON.stringify([name, options.sheet, line]), row);
    if (lost.length > 0)
      drop.troubles.push(
        `In ${name}, ${plural(lost.length, "row")} could not be read: ${lost.slice(0, 5).join(", ")}.`,
      );
    if (rows.size === 0 && others > 0) drop.troubles.push(`No row of ${title} is of the site "${site}".`);
  }

  /** Two equal rows in one export are two sales. The second of them in another export is the same second. */
  #rowOf(
    { day, minute, product: name, units, amount, payment, transaction, machine }: SaleLine,
    alike: Map<string, number>,
  ): SalesRow {
    const gist = JSON.stringify([day, minute, name?.toLowerCase(), units, amount, transaction, machine]);
    alike.set(gist, (alike.get(gist) ?? 0) + 1);
    const key = createHash("sha256")
      .update(`${gist} ${alike.get(gist)}`)
      .digest("base64url")
      .slice(0, 16);
    if (name !== null && !this.#products.has(name))
      this.#products.set(name, productIn(name, this.#file)?.id ?? null);
    return {
      key,
      day,
      minute,
      units,
      amount,
      payment,
      name,
      product: this.#products.get(name ?? "") ?? null,
    };
  }
}
