import type { z } from 'zod';
import { refuse, text } from './typed';

const MAX_LENGTH = 1000;

/** A link that goes into messages and onto a page, in canonical spelling. */
export const linkSchema: z.ZodType<string> = text.transform(
  (given, context) => {
    if (!/^https?:\/\//i.test(given) || !URL.canParse(given)) {
      return refuse(
        context,
        'Expected a URL that starts with https:// or http://.',
      );
    }
    const { href, username, password } = new URL(given);
    if (username || password) {
      return refuse(
        context,
        'Leave the user name and password out. Alerts carry this link.',
      );
    }
    return href.length > MAX_LENGTH
      ? refuse(context, `Expected up to ${MAX_LENGTH} characters.`)
      : href;
  },
);
