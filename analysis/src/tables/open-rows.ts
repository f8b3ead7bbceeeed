/** Holds rows that later events may change, by seat and id. A table emits them once the journal has ended. */
export class OpenRows<Row extends object> {
  readonly all: Row[] = [];
  readonly #byKey = new Map<string, Row>();

  add(seat: string, id: string | number, row: Row): void {
    this.all.push(row);
    this.#byKey.set(JSON.stringify([seat, id]), row);
  }

  /** Changes a row. It does nothing if no row was added with this id. */
  amend(seat: string, id: string | number, change: (row: Row) => Partial<Row>): void {
    const row = this.#byKey.get(JSON.stringify([seat, id]));
    if (row) Object.assign(row, change(row));
  }
}
