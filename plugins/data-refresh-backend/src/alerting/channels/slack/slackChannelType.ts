import type { AlertChannelType } from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { httpUrlSchema, postJson } from '../postJson';
import { toSlackMessage } from './toSlackMessage';

export const slackChannelType: AlertChannelType<{ url: string }> = {
  type: 'slack',
  settingsSchema: z.strictObject({ url: httpUrlSchema }),
  send({ url }, message, { signal }) {
    const body = JSON.stringify(toSlackMessage(message));
    return postJson(url, body, { signal, expectedReply: 'ok' });
  },
};
