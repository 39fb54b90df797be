import type { AlertMessage } from 'backstage-plugin-data-refresh-node';
import { cut, oneLine, type Escape } from './text';

export const MAX_EVIDENCE_ROWS = 10;
const MAX_CELL = 100;
const MAX_ROW = 500;

/** The message's lines, cut to `limit`. */
export function formatLines(
  { lines }: AlertMessage,
  limit: number,
  escape?: Escape,
): string {
  return cut(lines.map(oneLine).join('\n'), limit, escape);
}

/** As many rows as fit a length, under a line that always gives the total. */
export function formatEvidence(
  { evidence }: AlertMessage,
  limit: number,
  escape?: Escape,
): string {
  if (!evidence) {
    return '';
  }
  const { columns, totalRows } = evidence;
  const formatRow = (cells: (string | null)[]): string =>
    cut(
      cells.map(cell => cut(oneLine(cell ?? 'NULL'), MAX_CELL)).join(' | '),
      MAX_ROW,
      escape,
    );
  const total = totalRows === 1 ? '1 row' : `${totalRows} rows`;

  const rows = evidence.rows.slice(0, MAX_EVIDENCE_ROWS).map(formatRow);
  for (; rows.length > 0; rows.pop()) {
    const caption =
      rows.length < totalRows ? `${rows.length} of ${total}` : total;
    const table = [`${caption}:`, formatRow(columns), ...rows].join('\n');
    if (table.length <= limit) {
      return table;
    }
  }
  return `${total}, not shown`;
}

/** The lines, the links and the evidence as plain text. A link is whole or left out, and evidence gets at most half of the rest. */
export function formatBody(message: AlertMessage, limit: number): string {
  const all = (message.links ?? [])
    .map(({ title, url }) => `\n${oneLine(`${title}: ${url}`)}`)
    .join('');
  const links = all.length < limit * 0.75 ? all : '';
  const evidence = formatEvidence(message, (limit - links.length) / 2);
  const tail = links + (evidence && `\n\n${evidence}`);
  return formatLines(message, limit - tail.length) + tail;
}

/** The link to the portal, and then the others. */
export function allLinks({
  link,
  links = [],
}: AlertMessage): { title: string; url: string }[] {
  return [{ title: 'Open in Backstage', url: link }, ...links];
}
