import type { Verdict } from 'backstage-plugin-data-refresh-common';
import { compact, escape, upperFirst } from 'lodash';
import { formatTime } from '../../platform/time';
import { describeAge } from './age';
import { AMBER, LOOKS } from './looks';

export const RELOAD_SECONDS = 60;

/** All that the page for readers may show. */
export interface ReaderStatus {
  title: string;
  team: string | null;
  verdict: Verdict;
  since: number | null;
  refreshedAt: number | null;
  nextRunAt: number | null;
  maintenanceUntil: number | null;
  notes: { at: number; text: string }[];
  now: number;
  timezone: string;
}

// A sandboxed frame ignores the reload, and a portal that hangs leaves the old page
// standing. So the page hides its own verdict once a reload is overdue.
const STYLE = `
body { margin: 0; padding: 12px 16px; background: #fff; color: #1f2328; font: 14px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
main { display: grid; max-width: 44em; }
main > * { grid-area: 1 / 1; }
h1 { margin: 0 0 6px; font-size: 1em; }
p { margin: 0 0 8px; }
.verdict { font-size: 1.15em; }
.verdict b { margin-right: 4px; padding: 2px 8px; border-radius: 4px; color: #fff; white-space: nowrap; }
.note { padding-left: 10px; border-left: 3px solid #d1d9e0; white-space: pre-line; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 12px; margin: 0 0 8px; }
dd { margin: 0; }
dt, small { color: #59636e; }
.current { animation: hide 0s ${RELOAD_SECONDS + 15}s forwards; }
.expired { animation: hide ${RELOAD_SECONDS + 15}s; }
@keyframes hide { from, to { visibility: hidden; } }`;

function documentOf(title: string, body: string): string {
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1"><title>${escape(title)}</title><style>${STYLE}</style></head><body><main>${body}</main></body></html>`;
}

function headline(label: string, colour: string, sentence: string): string {
  return `<p class="verdict"><b style="background: ${colour}">${upperFirst(label)}</b> ${sentence}</p>`;
}

function factsOf(status: ReaderStatus): string {
  const { since, refreshedAt, nextRunAt, maintenanceUntil, team, now } = status;
  const time = (at: number): string => formatTime(at, status);
  const facts = {
    'Status since': since && time(since),
    Data: refreshedAt
      ? `${upperFirst(describeAge(now - refreshedAt))}, refreshed ${time(refreshedAt)}`
      : 'No successful refresh is known',
    'Next refresh':
      nextRunAt &&
      `${nextRunAt > now ? 'Expected' : 'Due since'} ${time(nextRunAt)}`,
    'Planned work': maintenanceUntil && `Until ${time(maintenanceUntil)}`,
    Team: team,
  };
  const rows = Object.entries(facts).map(
    ([name, text]) => text && `<dt>${name}</dt><dd>${escape(text)}</dd>`,
  );
  return `<dl>${compact(rows).join('')}</dl>`;
}

export function statusPageOf(status: ReaderStatus): string {
  const { label, colour, sentence } = LOOKS[status.verdict];
  const heading = `<h1>${escape(status.title)}</h1>`;
  const time = (at: number): string => escape(formatTime(at, status));
  const notes = status.notes.map(
    ({ at, text }) =>
      `<p class="note">${escape(text)}<br><small>Note of ${time(at)}</small></p>`,
  );
  return documentOf(
    `Status of ${status.title}`,
    `<div class="current">${heading}${headline(label, colour, sentence)}${notes.join('')}${factsOf(status)}<small>As of ${time(status.now)}. This page reloads each minute.</small></div>` +
      `<div class="expired">${heading}${headline('not current', AMBER, `This page has not reloaded since ${time(status.now)}. Reload it to see whether the numbers can be trusted.`)}</div>`,
  );
}

/** For when there is no verdict to show. */
export function noStatusPageOf(reason: string): string {
  return documentOf(
    'Status not available',
    `<div><h1>Data status</h1>${headline('not available', AMBER, escape(reason))}</div>`,
  );
}
