import { deburr } from 'lodash';
import type { DashboardRecord } from '../../verdict/dashboards/DashboardRecord';

function withoutAccents(text: string): string {
  return deburr(text.normalize('NFKD')).toLowerCase();
}

const keys = new WeakMap<DashboardRecord, string>();

function keyOf(dashboard: DashboardRecord): string {
  const key = keys.get(dashboard) ?? withoutAccents(dashboard.searchKey);
  keys.set(dashboard, key);
  return key;
}

/** A test of whether a title and name hold every word of a search, whatever their case and accents. */
export function matchesSearch(
  search: string = '',
): (dashboard: DashboardRecord) => boolean {
  const words = withoutAccents(search).match(/\S+/g) ?? [];
  return dashboard => words.every(word => keyOf(dashboard).includes(word));
}
