import { range } from 'lodash';
import { DAY } from '../platform/time';
import { at } from './times';

export const CHANNELS = ['web', 'shop', 'phone', 'partner'];

/** Rows for the warehouses' table: as many in each channel, on each of the days up to `last`. */
export function ordersUntil(last, days = 21, perChannel = 12) {
  return range(days - 1, -1).flatMap(ago => {
    const date = new Date(at(`${last} 12:00`) - ago * DAY);
    return range(perChannel * CHANNELS.length).map(index => ({
      id: Math.floor(+date / DAY) * 10_000 + index,
      day: date.toISOString().slice(0, 10),
      group: CHANNELS[index % CHANNELS.length],
      amount: 10.5 + (index % 7),
    }));
  });
}
