name: fleet
plugins: [index.ts]
base: { environment: bike-rental, model: scripted }
factors:
  settings.bikes: [4, 8]
  settings.wear: [0.05, 0.3]
seeds: 5
