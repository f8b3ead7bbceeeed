/**
 * Chooses how much of a matrix, or how many repeats, a test plays.
 * `npm run verify` runs the unit and integration tests again at their full size. Every other command uses the quick size.
 */
export function quickOrFull<Size>(quick: Size, full: Size): Size {
  return process.env.LONGHAUL_TEST_SIZE === "full" ? full : quick;
}
