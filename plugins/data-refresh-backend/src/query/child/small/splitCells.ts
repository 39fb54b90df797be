/** A row's values as text. */
export type Cells = (string | null)[];

const CELL = /(?:"([^"]*(?:""[^"]*)*)"|([^",\r\n]*))([,\n])/y;

/** The rows of a driver's CSV. Undefined unless each is whole and has `width` cells. */
export function splitCells(csv: string, width: number): Cells[] | undefined {
  const rows: Cells[] = [];
  let row: Cells = [];
  for (CELL.lastIndex = 0; CELL.lastIndex < csv.length;) {
    const [, quoted, bare, end] = CELL.exec(csv) ?? [];
    row.push(quoted?.replaceAll('""', '"') ?? (bare || null));
    if (end !== (row.length === width ? '\n' : ',')) {
      return undefined;
    }
    if (end === '\n') {
      rows.push(row);
      row = [];
    }
  }
  return row.length === 0 ? rows : undefined;
}
