const names = (list: string): string[] => list.split(/,\s+/);

/** The usual headers of each role, the surest first. They cover Square, Zettle and Nayax. */
export const USUAL_NAMES = {
  date: names(`date, sale date, sales date, transaction date, trans date, order date, purchase date,
    business date, date of sale, date time, timestamp, machine authorization time, created at, sold at,
    created, datum, fecha, data, dato, day, transaction time, time`),
  time: names(`time, sale time, transaction time, order time, time of day, date time, timestamp, tid, zeit,
    uhrzeit, heure, hora, hour`),
  product: names(`item, item name, product, product name, coffee name, product selection info, line item name,
    product title, items, article, artikel, produkt, produit, producto, product detail, description,
    selection, name, sku`),
  quantity: names(`qty, quantity, units, units sold, quantity sold, qty sold, items sold, transaction qty,
    line item quantity, mqty, rqty, antal, anzahl, menge, quantite, cantidad, count`),
  amount: names(`net sales, line total, line amount, final price, settlement value, net amount, amount,
    total price, total amount, sales amount, sale amount, revenue, sales, total sales, money, gross sales,
    total, belopp, betrag, umsatz, summe, montant, importe`),
  price: names(`unit price, price, item price, price each, price per unit, sale price, vend price,
    line item price, mprice, rprice, pris, preis, einzelpreis, prix, precio`),
  payment: names(`payment method, payment type, payment, tender, tender type, cash type, paid by, paid with,
    betalsatt, zahlungsart, paiement, method, type`),
  transaction: names(`transaction id, transaction, transaction no, transaction number, receipt number,
    receipt no, receipt, order id, order number, ticket number`),
  status: names("event type, status, transaction status, transaction type, type"),
  machine: names("machine, machine name, machine id"),
  location: names("location, location name, site, site name, store, store name, store location, outlet"),
};

export type Role = keyof typeof USUAL_NAMES;
export const ROLES = Object.keys(USUAL_NAMES) as Role[];

/** Headers that no flag may have read. */
export const PERSONAL = /customer|client|card(?!.*(?:type|method))|\bpan\b|e-?mail|phone/i;
