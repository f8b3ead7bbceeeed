/**
 * Holds a part of a run that a snapshot leaves out, such as a closure or a generator. The value is undefined in a run
 * that has been made from a snapshot, until its owner makes it again. It must therefore hold no state of its own.
 */
export class Rebuilt<Value> {
  value: Value | undefined;

  constructor(value?: Value) {
    this.value = value;
  }
}
