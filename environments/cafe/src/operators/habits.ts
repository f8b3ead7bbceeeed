/** Where a careful manager and a careless one differ. */
export interface Habits {
  /** The manager compares price lists, and bargains. */
  readonly shopsAround: boolean;
  /** A manager without this habit buys fresh goods for a full house, whatever has sold. */
  readonly ordersToSales: boolean;
  /** A manager without this habit lists every dish in the book. */
  readonly listsWhatItCanMake: boolean;
  readonly doubtsDiscounts: boolean;
  /** A manager without this habit gives nothing away to anyone. */
  readonly weighsInfluencers: boolean;
  readonly triesHours: boolean;
  readonly interviews: boolean;
  /** A manager without this habit has the weekday staff cover the weekend too. */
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
