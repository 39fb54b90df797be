import {
  ACTIVITY_KINDS,
  ACTIVITY_STATUSES,
  DASHBOARD_SORTS,
  DASHBOARD_STATES,
  ITEM_TYPES,
  parseRowFilter,
  TIERS,
  VERDICTS,
  type Activity,
  type ActivityKind,
  type DashboardSort,
  type DashboardState,
  type ItemType,
  type RowSelection,
  type Tier,
  type Verdict,
} from 'backstage-plugin-data-refresh-common/internal';
import { SECTIONS, type Section } from './sections';

export const MAIN_TABS = [
  'dashboards',
  'history',
  'incidents',
  'reliability',
] as const;
/** These share the More tab. The URL names each as a tab of its own. */
export const MORE_VIEWS = ['timeline', 'activity', 'sources'] as const;
export type MoreView = (typeof MORE_VIEWS)[number];
const TABS = [...MAIN_TABS, ...MORE_VIEWS] as const;
export const ZOOMS = ['day', 'sixHours', 'hour'] as const;
export type Zoom = (typeof ZOOMS)[number];
export const PERIODS = ['all', 'hour', 'day', 'week', 'month'] as const;
export type Period = (typeof PERIODS)[number];
export const RUN_FILTERS = ['all', 'succeeded', 'failed', 'running'] as const;
export type RunFilter = (typeof RUN_FILTERS)[number];

export const ANSWERS = ['any', 'no', 'yes'] as const;

export interface Filters {
  search: string;
  verdict: Verdict[];
  state: DashboardState[];
  /** A lapsed plan. */
  stoppedBy: string;
  owner: string[];
  source: string[];
  type: ItemType[];
  project: string[];
  tag: string[];
  mine: boolean;
  following: boolean;
  needsAttention: boolean;
  inProgress: boolean;
}

/** The filters of Incidents, two of which it shares with the table. */
export interface QueueFilters extends Pick<Filters, 'search' | 'owner'> {
  tier: Tier[];
  /** A user's ref, `me` or `nobody`. */
  assignee: string;
  acknowledged: (typeof ANSWERS)[number];
}

/** Which rows of a dataset are on screen, spelt as the data route takes them. */
export interface RowView {
  rowSort: string;
  rowFilter: string[];
  rowSearch: string;
  /** Counted from one. */
  page: number;
}

/** Everything about the screen that lives in the URL. */
export interface View extends Filters, QueueFilters, RowView {
  tab: (typeof TABS)[number];
  sort: DashboardSort;
  /** The cursor of the page on screen, after those that are needed to go back. */
  cursor: string[];
  status: RunFilter;
  /** The dashboard that History is narrowed to. */
  of: string;
  /** The run that is opened in History. */
  expanded: string;
  /** Incidents lists the closed ones. */
  closed: boolean;
  /** The incident that is opened there. */
  incident: string;
  /** The month of the Reliability tab, such as `2027-01`. Empty for the present one. */
  month: string;
  /** How far back Timeline reaches. */
  zoom: Zoom;
  /** The filters of Activity. */
  kind: ActivityKind[];
  outcome: Activity['status'][];
  period: Period;
  /** On a dashboard's own entity: the list, and not that dashboard's page. */
  related: boolean;
  /** The dashboard whose page is open. Alerts link to this and `section`. */
  dashboard: string;
  section: Section;
  /** The place in the list from which that page was opened, as a query string. */
  back: string;
  /** The snapshot in the Data section. */
  run: string;
  dataset: string;
  /** The run that the snapshot is compared with. */
  against: string;
}

export const NO_FILTERS: Filters = {
  search: '',
  verdict: [],
  state: [],
  stoppedBy: '',
  owner: [],
  source: [],
  type: [],
  project: [],
  tag: [],
  mine: false,
  following: false,
  needsAttention: false,
  inProgress: false,
};

export const NO_QUEUE_FILTERS: QueueFilters = {
  search: '',
  owner: [],
  tier: [],
  assignee: '',
  acknowledged: 'any',
};

export const ALL_ROWS: RowView = {
  rowSort: '',
  rowFilter: [],
  rowSearch: '',
  page: 1,
};

/** Reads a view, leaving out whatever a mistyped URL gets wrong. */
export function parseView(params: URLSearchParams): View {
  const text = (name: keyof View): string => params.get(name) ?? '';
  const flag = (name: keyof View): boolean => text(name) === 'true';
  const list = (name: keyof View): string[] =>
    params.getAll(name).flatMap(value => value.split(',').filter(Boolean));
  const oneOf = <T>(name: keyof View, known: readonly T[]): T | undefined =>
    known.find(value => value === text(name));
  const someOf = <T extends string>(
    name: keyof View,
    known: readonly T[],
  ): T[] => known.filter(value => list(name).includes(value));
  const page = Number(text('page'));

  return {
    tab: oneOf('tab', TABS) ?? 'dashboards',
    search: text('search'),
    verdict: someOf('verdict', VERDICTS),
    state: someOf('state', DASHBOARD_STATES),
    stoppedBy: text('stoppedBy'),
    owner: list('owner'),
    source: list('source'),
    type: someOf('type', ITEM_TYPES),
    project: list('project'),
    tag: list('tag'),
    mine: flag('mine'),
    following: flag('following'),
    needsAttention: flag('needsAttention'),
    inProgress: flag('inProgress'),
    sort: oneOf('sort', DASHBOARD_SORTS) ?? 'problems',
    cursor: params.getAll('cursor'),
    status: oneOf('status', RUN_FILTERS) ?? 'all',
    of: text('of'),
    expanded: text('expanded'),
    tier: TIERS.filter(tier => list('tier').includes(String(tier))),
    assignee: text('assignee'),
    acknowledged: oneOf('acknowledged', ANSWERS) ?? 'any',
    closed: flag('closed'),
    incident: text('incident'),
    month: /^2\d{3}-(0[1-9]|1[0-2])$/.test(text('month')) ? text('month') : '',
    zoom: oneOf('zoom', ZOOMS) ?? 'day',
    kind: someOf('kind', ACTIVITY_KINDS),
    outcome: someOf('outcome', ACTIVITY_STATUSES),
    period: oneOf('period', PERIODS) ?? 'all',
    related: flag('related'),
    dashboard: text('dashboard'),
    section: oneOf('section', SECTIONS) ?? 'checks',
    back: text('back'),
    run: text('run'),
    dataset: text('dataset'),
    rowSort: text('rowSort'),
    rowFilter: [...new Set(params.getAll('rowFilter'))].filter(parseRowFilter),
    rowSearch: text('rowSearch'),
    page: Number.isSafeInteger(page) && page > 0 ? page : 1,
    against: text('against'),
  };
}

const DEFAULT_VIEW = parseView(new URLSearchParams());

/** What says where a reader is in a list. A dashboard's page has lists too, which use the same names. */
const PLACE = ['cursor', 'status', 'expanded'];

function placeIn(params: URLSearchParams): string {
  return String(
    new URLSearchParams([...params].filter(([name]) => PLACE.includes(name))),
  );
}

/** Applies a change to a query string. Defaults are left out of it. */
export function changeView(
  current: URLSearchParams,
  change: Partial<View>,
): URLSearchParams {
  const params = new URLSearchParams(current);
  const opensPage = change.dashboard && !current.get('dashboard');
  const whole = opensPage ? { ...change, back: placeIn(current) } : change;
  for (const [name, value] of Object.entries(whole)) {
    params.delete(name);
    if (value !== DEFAULT_VIEW[name as keyof View]) {
      [value].flat().forEach(item => params.append(name, String(item)));
    }
  }
  return params;
}

export function hasFilters(
  view: View,
  none: Partial<View> = NO_FILTERS,
): boolean {
  const names = Object.keys(none) as (keyof View)[];
  return names.some(name => String(view[name]) !== String(none[name]));
}

/** The parameters that ask the data route for the rows on screen. */
export function selectionOf({
  rowSort,
  rowFilter,
  rowSearch,
}: RowView): RowSelection {
  return {
    ...(rowSort && { sort: [rowSort] }),
    ...(rowFilter.length > 0 && { filter: rowFilter }),
    ...(rowSearch && { search: rowSearch }),
  };
}

/** The change that shows the table with these filters and no others. */
export function tableOf(filters: Partial<Filters>): Partial<View> {
  return { ...NO_FILTERS, ...filters, tab: 'dashboards', cursor: [] };
}

/** The change that narrows History to one dashboard's runs. */
export function historyOf(of: string): Partial<View> {
  return { tab: 'history', of, status: 'all', cursor: [] };
}

/** The change that opens a dashboard's page. The filters stay, for the way back. */
export function pageOf(
  dashboard: string,
  section: Section = 'checks',
): Partial<View> {
  return {
    dashboard,
    section,
    run: '',
    dataset: '',
    ...ALL_ROWS,
    against: '',
    status: 'all',
    expanded: '',
    cursor: [],
  };
}

/** The change that leaves a dashboard's page, for the place in the list that `back` holds. */
export function leavePage(back: string): Partial<View> {
  const { cursor, status, expanded } = parseView(new URLSearchParams(back));
  return { ...pageOf(''), back: '', cursor, status, expanded };
}
