import { z } from 'zod';
import { HttpPeer } from './HttpPeer';

const PATH = '/services/T000/B000/CANARY-ONE';

const block = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('header'),
    text: z.object({
      type: z.literal('plain_text'),
      text: z.string().min(1).max(150),
    }),
  }),
  z.object({
    type: z.literal('section'),
    text: z.object({
      type: z.enum(['plain_text', 'mrkdwn']),
      text: z.string().min(1).max(3000),
    }),
  }),
]);

const schema = z.object({
  text: z.string().min(1).max(40_000),
  blocks: z.array(block).max(50),
});

export type SlackPeer = HttpPeer<z.infer<typeof schema>>;

/** An incoming webhook, with Slack's limits on blocks. */
export function startSlack(): Promise<SlackPeer> {
  return HttpPeer.start(PATH, ({ path, body }) => {
    if (path !== PATH) {
      return { status: 404, body: 'no_service' };
    }
    return schema.safeParse(JSON.parse(body)).success
      ? { status: 200, body: 'ok' }
      : { status: 400, body: 'invalid_blocks' };
  });
}
