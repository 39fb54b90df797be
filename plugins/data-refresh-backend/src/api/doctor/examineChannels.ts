import type { Finding } from 'backstage-plugin-data-refresh-common';
import { findTried } from '../../alerting/outbox/deliveries';
import type { Context } from '../../platform/Context';
import { DAY } from '../../platform/time';
import { fault, notExamined, ok, warning, type Examined } from './Examined';

const DAYS = 7;

async function examineLane(
  { db, clock }: Context,
  lane: string,
): Promise<Examined> {
  const tried = await findTried(db, lane, clock() - DAYS * DAY);
  const total = tried.length;
  if (total === 0) {
    return notExamined(
      `Nothing was sent through it in ${DAYS} days, and no test message is sent.`,
      'To try it, route a pushed dashboard to it and report a failure.',
    );
  }

  const undelivered = tried.filter(each => each.state !== 'delivered');
  const last = undelivered.at(-1);
  if (!last) {
    return ok(`Every message of the last ${DAYS} days arrived (${total}).`);
  }

  const message = `${undelivered.length} of ${total} messages in ${DAYS} days did not arrive. The last was for ${last.route}: ${last.error}`;
  return last === tried.at(-1)
    ? fault(
        message,
        'Check that recipient, and the address and credentials in the config.',
      )
    : warning(
        message,
        'A later one arrived. Check that this recipient is still right.',
      );
}

/** Judges each channel by what was recently sent through it. */
export function examineChannels(context: Context): Promise<Finding[]> {
  const { email, channels } = context.settings;
  const lanes = [
    'notifications',
    ...(email ? ['email'] : []),
    ...Object.keys(channels).map(name => `channel:${name}`),
  ];
  return Promise.all(
    lanes.map(async lane => ({
      area: 'channel' as const,
      subject: lane,
      ...(await examineLane(context, lane)),
    })),
  );
}
