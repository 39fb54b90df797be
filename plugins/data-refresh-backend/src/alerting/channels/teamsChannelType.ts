import type { JsonObject } from '@backstage/types';
import type {
  AlertChannelType,
  AlertMessage,
} from 'backstage-plugin-data-refresh-node';
import { z } from 'zod';
import { allLinks, formatEvidence, formatLines } from './formatMessage';
import { httpUrlSchema, postJson } from './postJson';
import { cut, oneLine } from './text';

// Teams takes 28 KB. These keep a card below that even if each character takes three bytes.
const MAX_TITLE = 250;
const MAX_LINES = 3000;
const MAX_EVIDENCE = 2000;

const COLORS: Partial<Record<AlertMessage['type'], string>> = {
  alert: 'Attention',
  reminder: 'Attention',
  recovery: 'Good',
};

/**
 * A text run is not read as Markdown, unlike a text block. Teams still looks in it for
 * `{{DATE()}}` and `<at>`, so a space of no width is put into those.
 */
function paragraph(text: string, style: JsonObject = {}): JsonObject {
  const inert = text.replace(/\{(?=\{(DATE|TIME))|<(?=\/?at\b)/gi, '$&\u200b');
  return {
    type: 'RichTextBlock',
    inlines: [{ type: 'TextRun', text: inert, ...style }],
  };
}

function toCard(message: AlertMessage): JsonObject {
  const rows = (text: string): string[] => text.split('\n').filter(Boolean);
  return {
    type: 'AdaptiveCard',
    version: '1.4',
    msteams: { width: 'Full' },
    body: [
      paragraph(cut(oneLine(message.title), MAX_TITLE), {
        weight: 'Bolder',
        size: 'Medium',
        color: COLORS[message.type],
      }),
      ...rows(formatLines(message, MAX_LINES)).map(line => paragraph(line)),
      ...rows(formatEvidence(message, MAX_EVIDENCE)).map((row, index) => ({
        ...paragraph(row, { fontType: 'Monospace' }),
        spacing: index === 0 ? 'Default' : 'None',
      })),
    ],
    actions: allLinks(message).map(link => ({
      type: 'Action.OpenUrl',
      ...link,
    })),
  };
}

/** Posts an Adaptive Card to the webhook of a Teams workflow. */
export const teamsChannelType: AlertChannelType<{ url: string }> = {
  type: 'teams',
  settingsSchema: z.strictObject({ url: httpUrlSchema }),
  send({ url }, message, { signal }) {
    const body = JSON.stringify({
      type: 'message',
      attachments: [
        {
          contentType: 'application/vnd.microsoft.card.adaptive',
          content: toCard(message),
        },
      ],
    });
    return postJson(url, body, { signal });
  },
};
