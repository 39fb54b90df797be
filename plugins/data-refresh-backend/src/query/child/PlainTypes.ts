import {
  BIGINT,
  BOOLEAN,
  DATE,
  DECIMAL,
  DOUBLE,
  FLOAT,
  INTEGER,
  SMALLINT,
  TIME,
  TIMESTAMP,
  TIMESTAMPTZ,
  UUID,
  VARCHAR,
  type DuckDBType,
} from '@duckdb/node-api';
import type {
  ColumnType,
  ValueType,
} from 'backstage-plugin-data-refresh-node/driver';

/** The usual way to write a type's values, all of which `type` holds exactly. */
interface Form {
  type?: DuckDBType;
  pattern: string;
}

const ANY_CELL = '(?:"[^"]*")+|[^",\\n]+';
const TEXT: Form = { type: VARCHAR, pattern: ANY_CELL };
const UNUSUAL: Form = { pattern: ANY_CELL };

const WHOLE = '-?\\d+';
const REAL = '-?\\d+(?:\\.\\d+)?(?:e[-+]?\\d\\d?)?';
// Only the days that exist, from 1900 on.
const DAY = `(?=19|[2-9])(?:${[
  '\\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\\d|2[0-8])',
  '\\d{4}-(?:0[13-9]|1[0-2])-(?:29|30)',
  '\\d{4}-(?:0[13578]|1[02])-31',
  '(?:2000|\\d\\d(?:0[48]|[2468][048]|[13579][26]))-02-29',
].join('|')})`;
const CLOCK = '(?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(?:\\.\\d{1,6}0*)?';
const OFFSET = '(?:Z|[-+](?:0\\d|1[0-5])(?::[0-5]\\d)?)';

const DECIMAL_WIDTH = 18;
/** A decimal column until its first value has shown the scale. */
const NO_DECIMAL: Form = { type: DECIMAL(DECIMAL_WIDTH, 0), pattern: '' };

const FORMS: Partial<Record<ValueType, Form>> = {
  boolean: { type: BOOLEAN, pattern: 't(?:rue)?|f(?:alse)?' },
  smallint: { type: SMALLINT, pattern: '-?[12]?\\d{1,4}' },
  integer: { type: INTEGER, pattern: WHOLE },
  bigint: { type: BIGINT, pattern: WHOLE },
  decimal: NO_DECIMAL,
  float: { type: FLOAT, pattern: REAL },
  double: { type: DOUBLE, pattern: REAL },
  date: { type: DATE, pattern: DAY },
  time: { type: TIME, pattern: CLOCK },
  timestamp: { type: TIMESTAMP, pattern: `${DAY}[ T]${CLOCK}` },
  timestamptz: { type: TIMESTAMPTZ, pattern: `${DAY}[ T]${CLOCK}${OFFSET}` },
  uuid: {
    type: UUID,
    pattern: '[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}',
  },
  text: TEXT,
  json: TEXT,
  interval: TEXT,
  timetz: TEXT,
};

/** Decimals of one scale, in no more characters than 64 bits have digits. */
function decimalLike(cell: string): Form {
  const scale = cell.split('.')[1]?.length ?? 0;
  const fraction = scale > 0 ? `\\.\\d{${scale}}` : '';
  const room = DECIMAL_WIDTH - (scale > 0 ? scale + 1 : 0);
  return room > 1
    ? {
        type: DECIMAL(DECIMAL_WIDTH, scale),
        pattern: `(?:\\d{1,${room}}|-\\d{1,${room - 1}})${fraction}`,
      }
    : UNUSUAL;
}

const NEXT_CELL = new RegExp(`(${ANY_CELL}|)[,\\n]`, 'y');
/** A larger row would have to be held in memory, and could overflow the stack of a pattern. */
const LONGEST_ROW = 256 * 1024;
/** The pattern for more columns takes too long to compile. */
const MOST_COLUMNS = 300;

/**
 * Chooses the stored types of a CSV stream while it arrives. A column whose
 * values all have their type's usual form is plain, and needs no second look.
 */
export class PlainTypes {
  private forms: Form[];
  private row?: RegExp;
  private rest = '';

  constructor(types: ColumnType[]) {
    this.forms = types.map(
      type => (typeof type === 'string' && FORMS[type as ValueType]) || UNUSUAL,
    );
    if (types.length > MOST_COLUMNS) {
      this.giveUp();
    }
  }

  /** The stored type of each plain column, once the stream has ended. */
  get found(): (DuckDBType | undefined)[] {
    return this.forms.map(({ type }) =>
      this.rest === '' || type === VARCHAR ? type : undefined,
    );
  }

  add(chunk: Buffer): void {
    if (this.forms.every(({ pattern }) => pattern === ANY_CELL)) {
      return;
    }
    const text = this.rest + chunk.toString('latin1');
    let start = 0;
    for (let end = 0; end !== -1; end = this.endOfRow(text, start)) {
      start = end;
    }
    this.rest = text.slice(start);
    if (this.rest.length > LONGEST_ROW) {
      this.giveUp();
    }
  }

  /** Takes in the row at `start`. Gives -1 if it is not whole. */
  private endOfRow(text: string, start: number): number {
    this.row ??= new RegExp(
      `${this.forms.map(({ pattern }) => `(?:${pattern}|)`).join()}\\n`,
      'y',
    );
    this.row.lastIndex = start;
    if (this.row.test(text)) {
      return this.row.lastIndex;
    }

    NEXT_CELL.lastIndex = start;
    const cells: string[] = [];
    while (cells.length < this.forms.length) {
      const match = NEXT_CELL.exec(text);
      if (!match) {
        return -1;
      }
      cells.push(match[1]);
    }
    this.row = undefined;
    this.forms = this.forms.map((known, index) => {
      const cell = cells[index];
      const form = known === NO_DECIMAL && cell ? decimalLike(cell) : known;
      return new RegExp(`^(?:${form.pattern}|)$`).test(cell) ? form : UNUSUAL;
    });
    return NEXT_CELL.lastIndex;
  }

  private giveUp(): void {
    this.forms = this.forms.map(form => (form === TEXT ? TEXT : UNUSUAL));
  }
}
