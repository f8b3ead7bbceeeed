import { simulateSeeds } from "./simulation/simulate.ts";

// In two files, so that two cores share the 300 sequences.
simulateSeeds(1, 150);
