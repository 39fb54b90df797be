type Cell = string | number | null | undefined;

/** Lines up rows in columns. What is unknown is a dash. */
export function table(rows: Cell[][]): string {
  const texts = rows.map(row =>
    row.map(cell => String(cell ?? '-').replace(/\s+/g, ' ')),
  );
  const widths = texts[0].map((_, column) =>
    texts.reduce((widest, row) => Math.max(widest, row[column].length), 0),
  );
  return texts
    .map(row =>
      row
        .map((text, column) => text.padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
