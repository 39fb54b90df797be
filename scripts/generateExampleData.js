// Writes examples/data. The numbers are seeded, so the output never varies.
const fs = require('node:fs');
const { fromRoot } = require('./lib/paths');

const YEAR = 2025;
const CUSTOMERS = 60;
// One for every five seconds of an hour, which `live-orders` relies on.
const ORDERS = 720;

let seed = 20250101;

/**
 * A whole number from `min` to `max`, by the Park-Miller generator.
 *
 * @param {number} min
 * @param {number} max
 */
function between(min, max) {
  seed = (seed * 48271) % 2147483647;
  return min + (seed % (max - min + 1));
}

/**
 * @template T
 * @param {T[]} choices
 */
const pick = choices => choices[between(0, choices.length - 1)];

/** @param {number} count */
const upTo = count => Array.from({ length: count }, (_, index) => index + 1);

/** @param {number | bigint} cents */
const money = cents => String(cents).replace(/\d\d$/, '.$&');

/** @param {number} day */
const dayOfYear = day =>
  new Date(Date.UTC(YEAR, 0, day)).toISOString().slice(0, 10);

const months = upTo(12).map(
  month => `${YEAR}-${String(month).padStart(2, '0')}`,
);

const products = ['Brazil', 'Colombia', 'Ethiopia', 'Kenya']
  .flatMap(origin => ['light', 'dark'].map(roast => ({ origin, roast })))
  .map(({ origin, roast }, index) => ({
    sku: `COF-${101 + index}`,
    name: `${origin} ${roast} roast`,
    origin,
    roast,
    price: between(18, 36) / 2,
    in_stock: between(0, 400),
  }));

const countries = ['France', 'Germany', 'Ireland', 'Portugal', 'Spain'];

const customers = upTo(CUSTOMERS).map(id => ({
  customer_id: id,
  country: pick(countries),
  segment: pick(['home', 'home', 'office', 'wholesale']),
}));

const orders = upTo(ORDERS).map(id => {
  const customer = pick(customers);
  const product = pick(products);
  const quantity = between(1, customer.segment === 'wholesale' ? 40 : 4);
  return {
    order_id: id,
    ordered_on: dayOfYear(Math.ceil((id * 365) / ORDERS)),
    customer_id: customer.customer_id,
    sku: product.sku,
    quantity,
    total: money(quantity * product.price * 100),
    delivery_days: between(1, 6),
  };
});

const campaigns = months.flatMap(month =>
  ['newsletter', 'podcasts', 'search'].map(channel => ({
    month,
    channel,
    spend: money(between(20_000, 150_000)),
    sign_ups: between(5, 90),
  })),
);

const payroll = ['finance', 'marketing', 'operations', 'sales'].flatMap(
  team => {
    const headcount = between(2, 9);
    return months.map(month => ({
      month,
      team,
      headcount,
      cost: money(headcount * between(380_000, 420_000)),
    }));
  },
);

// The last id and the sum of the points are more than a double holds exactly.
const ledger = [
  ...upTo(12).map(() => ({
    account: pick(['cash', 'inventory', 'receivables']),
    amount: money(between(10_000, 900_000)),
  })),
  { account: 'loyalty-points', amount: money(1234567890123450000n) },
  { account: 'loyalty-points', amount: money(6789) },
].map((entry, index, all) => ({
  entry_id: 9223372036854775805n - BigInt(all.length - 1 - index),
  ...entry,
}));

// Two rates a country, so that a join on the country alone doubles every order.
const shippingRates = countries.flatMap(country =>
  [YEAR - 1, YEAR].map(year => ({
    country,
    year,
    fee: money(between(390, 890)),
  })),
);

const exchangeRates = months.map(month => ({
  month,
  dollars_per_euro: money(between(103, 118)),
}));

/** @param {object[]} rows */
const csv = rows =>
  [Object.keys(rows[0]), ...rows.map(Object.values)].join('\n');

const files = {
  'campaigns.csv': csv(campaigns),
  'customers.csv': csv(customers),
  'exchange_rates.csv': csv(exchangeRates),
  'ledger.csv': csv(ledger),
  'orders.csv': csv(orders),
  'payroll.csv': csv(payroll),
  'products.json': JSON.stringify(products, null, 2),
  'shipping_rates.csv': csv(shippingRates),
};
for (const [name, content] of Object.entries(files)) {
  fs.writeFileSync(fromRoot('examples/data', name), `${content}\n`);
}
