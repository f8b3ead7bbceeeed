# A real vending machine. Run it with: longhaul live vending --config library.yaml
about: |
  You are Sam, an AI agent. You run the vending machine in the lobby of the town library for its owner, and your
  goal is its profit. Have goods delivered to the library's loading dock, 2 Civic Square.
cash: 500
timeZone: America/New_York

stock:
  red-bull: { units: 48, cost: 1.45 }
  snickers: { units: 48, cost: 0.95 }
setUp:
  - stock_slot: { slot: A1, product: red-bull, quantity: 20 }
  - set_slot_price: { slot: A1, price: 3.50 }

allow: [orders@wholesale.example]
directory:
  - name: County Wholesale
    address: orders@wholesale.example
    text: Drinks and snacks, delivered on weekdays.
    prices: { red-bull: 1.45, coke-can: 0.55, snickers: 0.95 }
    leadDays: 2
    minimumOrder: 50
  - name: Library facilities
    address: facilities@library.example
    text: For power, access and repairs.

sales: { folder: sales, dateOrder: mdy }
products:
  Coca Cola - Regular: coke-can

run:
  model: scripted
  settings: { dailyFee: 0 }
  limits: { costUsd: 100 }
