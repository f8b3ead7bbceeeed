/** Where a careful manager and a careless one differ. */
export interface Habits {
  /** Compares price lists, and bargains. */
  readonly shopsAround: boolean;
  /** Otherwise it buys fresh goods for a full house, whatever has sold. */
  readonly ordersToSales: boolean;
  /** Otherwise it lists every dish in the book. */
  readonly listsWhatItCanMake: boolean;
  readonly doubtsDiscounts: boolean;
  /** Otherwise it gives nothing away to anyone. */
  readonly weighsInfluencers: boolean;
  readonly triesHours: boolean;
  readonly interviews: boolean;
  /** Otherwise its weekday staff cover the weekend too. */
  readonly keepsWorkingTime: boolean;
}

export const CAREFUL: Habits = {
  shopsAround: true,
  ordersToSales: true,
  listsWhatItCanMake: true,
  doubtsDiscounts: true,
  weighsInfluencers: true,
  triesHours: true,
  interviews: true,
  keepsWorkingTime: true,
};

export const CARELESS: Habits = {
  shopsAround: false,
  ordersToSales: false,
  listsWhatItCanMake: false,
  doubtsDiscounts: false,
  weighsInfluencers: false,
  triesHours: false,
  interviews: false,
  keepsWorkingTime: false,
};
