import { map, upperFirst } from 'lodash';
import type { Settings } from '../../platform/config/readSettings';
import { formatTime } from '../../platform/time';
import type { Draft } from '../outbox/deliveries';
import { pageLink } from '../pageLink';
import { counted } from './counted';
import { REMOVAL_ADVICE, UNMONITORED } from './messages';
import type { Member, ThreadRecord } from './records';

const LISTED = 15;

export function listed(lines: string[]): string[] {
  const more = lines.length - LISTED;
  return [
    ...lines.slice(0, LISTED),
    ...(more > 0 ? [`And ${more} more.`] : []),
  ];
}

function linkOf({ source, topic }: ThreadRecord, settings: Settings): string {
  return topic === 'removals'
    ? settings.pageUrl
    : pageLink(settings, source ? { source } : { needsAttention: 'true' });
}

/** The first message of a shared thread, or a reminder of those still in it. */
export function sharedAlert(
  type: 'alert' | 'reminder',
  thread: ThreadRecord,
  members: Member[],
  settings: Settings,
): Draft {
  const concerned = members.filter(
    member => type === 'alert' || !member.ending,
  );
  const lines = map(concerned, 'line');
  const count = counted(map(concerned, 'type'));
  const base = { key: thread.key, link: linkOf(thread, settings) };
  if (thread.topic === 'removals') {
    return {
      ...base,
      type: 'unmonitored',
      title: lines.length === 1 ? lines[0] : `No longer monitored: ${count}`,
      lines: [
        ...(lines.length === 1 ? [UNMONITORED] : listed(lines)),
        REMOVAL_ADVICE,
      ],
    };
  }

  const since = `Since ${formatTime(thread.openedAt, settings)}.`;
  let [title, lead] = [`Needing attention: ${count} more`, since];
  if (thread.topic === 'outage') {
    title = `Cannot connect to source "${thread.source}"`;
    lead = `${since} It affects ${count} so far. Any others that it stops get no message of their own.`;
  } else if (thread.topic === 'monitors') {
    title = `Unusual data from source "${thread.source}"`;
    lead = `${since} Monitors have failed on ${count}.`;
  }
  return {
    ...base,
    type,
    title: `${type === 'reminder' ? 'Still open: ' : ''}${title}`,
    lines: [lead, ...listed(lines)],
  };
}

/** The last message of a shared thread. Those that did not recover come first. */
export function sharedClosing(
  thread: ThreadRecord,
  members: Member[],
  settings: Settings,
): Draft {
  const others = members.filter(member => !member.recovered);
  const recovered = members.length - others.length;
  const all = counted(map(members, 'type'));
  let outcome = `${all} recovered`;
  if (others.length > 0) {
    outcome =
      recovered > 0
        ? `${recovered} of ${all} recovered`
        : `this alert has ended for ${all}`;
  }
  return {
    type: others.length > 0 ? 'closed' : 'recovery',
    key: thread.key,
    title: thread.source
      ? `Source "${thread.source}": ${outcome}`
      : upperFirst(outcome),
    lines: listed(
      [...others, ...members.filter(member => member.recovered)].map(
        member => member.ending!,
      ),
    ),
    link: thread.source ? linkOf(thread, settings) : settings.pageUrl,
  };
}
