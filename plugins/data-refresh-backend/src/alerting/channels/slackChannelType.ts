import type { JsonObject } from '@backstage/types';
import type {
  AlertChannelType,
  AlertMessage,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { allLinks, formatEvidence, formatLines } from './formatMessage';
import { httpUrlSchema, postJson } from './postJson';
import { cut, oneLine, type Escape } from './text';

const MAX_HEADER = 150;
const MAX_SECTION = 3000;
const FENCE = '```';

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
};

const escape: Escape = character => ENTITIES[character] ?? character;

// Slack has no escape for a backtick, and three in a row would end the block.
const escapeCode: Escape = character =>
  character === '`' ? '`\u200b' : escape(character);

function toSlackMessage(message: AlertMessage): JsonObject {
  const title = oneLine(message.title);
  const lines = formatLines(message, MAX_SECTION, escape);
  const evidence = formatEvidence(
    message,
    MAX_SECTION - 2 * FENCE.length,
    escapeCode,
  );
  const links = allLinks(message).map(
    link =>
      `<${cut(link.url.replaceAll('|', '%7C'), Infinity, escape)}|${cut(link.title, Infinity, escape)}>`,
  );
  return {
    // What a phone's notification shows.
    text: cut(title, MAX_SECTION, escape),
    mrkdwn: false,
    blocks: [
      { type: 'header', text: plain(cut(title, MAX_HEADER, escape)) },
      ...(lines ? [section(plain(lines))] : []),
      ...(evidence ? [section(markup(FENCE + evidence + FENCE))] : []),
      ...links
        .filter(link => link.length <= MAX_SECTION)
        .map(link => section(markup(link))),
    ],
  };
}

function section(text: JsonObject): JsonObject {
  return { type: 'section', text };
}

function plain(text: string): JsonObject {
  return { type: 'plain_text', text, emoji: false };
}

/** Without `verbatim`, Slack turns a bare "@here" into a mention. */
function markup(text: string): JsonObject {
  return { type: 'mrkdwn', text, verbatim: true };
}

export const slackChannelType: AlertChannelType<{ url: string }> = {
  type: 'slack',
  settingsSchema: z.strictObject({ url: httpUrlSchema }),
  send({ url }, message, { signal }) {
    const body = JSON.stringify(toSlackMessage(message));
    return postJson(url, body, { signal, expectedReply: 'ok' });
  },
};
