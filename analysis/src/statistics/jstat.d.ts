// jStat ships no types. These are the parts that are used.
declare module "jstat" {
  const jStat: {
    readonly studentt: {
      cdf(t: number, degreesOfFreedom: number): number;
      inv(probability: number, degreesOfFreedom: number): number;
    };
    readonly noncentralt: { cdf(t: number, degreesOfFreedom: number, noncentrality: number): number };
  };
  export = jStat;
}
