/** For models that take a number of tokens in place of an effort. */
export const THINKING_BUDGETS = {
  none: 0,
  minimal: 1024,
  low: 2048,
  medium: 8192,
  high: 16_384,
  xhigh: 24_576,
};
