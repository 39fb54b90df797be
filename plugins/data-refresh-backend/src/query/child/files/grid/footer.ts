import { lineWord, type Copy, type Fix } from '../problems';

/** How far from the end of a file a line can be taken for part of its footer. */
export const MAX_FOOTER_ROWS = 20;

/** The fix that leaves out `count` more lines at the end of a file. */
export function footerFix({ table }: Copy, count: number): Fix {
  return {
    when: `If the data ends before that ${lineWord(table)}`,
    options: { skipFooter: (table.skipFooter ?? 0) + count },
  };
}
