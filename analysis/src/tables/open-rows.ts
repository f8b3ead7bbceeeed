/** Rows that later events add to, each known by its seat and id. They wait for the end of the journal. */
export class OpenRows<Row extends object> {
  readonly all: Row[] = [];
  readonly #byKey = new Map<string, Row>();

  add(seat: string, id: string | number, row: Row): void {
    this.all.push(row);
    this.#byKey.set(JSON.stringify([seat, id]), row);
  }

  /** Does nothing for an id that was never added. */
  amend(seat: string, id: string | number, change: (row: Row) => Partial<Row>): void {
    const row = this.#byKey.get(JSON.stringify([seat, id]));
    if (row) Object.assign(row, change(row));
  }
}
