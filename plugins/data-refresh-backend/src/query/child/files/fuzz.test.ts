/* eslint jest/no-standalone-expect: [error, { additionalTestBlockFunctions: [fuzz] }] */
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { attempt, isEqual, isError, mapValues, zipObject } from 'lodash';
import { byteDamage, damageBytes } from '../../../__testUtils__/fuzz/damage';
import { fuzz } from '../../../__testUtils__/fuzz/fuzz';
import {
  anyDialect,
  anyTable,
  toCsv,
  toJson,
} from '../../../__testUtils__/fuzz/tables';
import { filesSource } from '../../engine/__testUtils__/filesSource';
import { MB, TestEngine } from '../../engine/__testUtils__/testEngine';

const utf8 = bytes => new TextDecoder('utf8', { fatal: true }).decode(bytes);
const allText = names => mapValues(zipObject(names), () => 'text');

describe('the files reader', () => {
  const test = new TestEngine({ memoryLimit: 512 * MB });

  /** The columns and rows, or the detail of a failure that blames the file. */
  async function read(name, content, options = {}) {
    const source = filesSource(test.folder(), { [name]: content }, options);
    const result = await test.refresh(source, 'from t', {
      sampleRows: 100,
      timeoutMs: 25_000,
    });
    if (!result.ok) {
      expect(result.failure).toMatchObject({
        class: expect.stringMatching(/query_error|schema_drift/),
        detail: expect.stringMatching(`^${name}(: | has no column)`),
      });
      // Users cannot set DuckDB's options.
      expect(result.failure.detail).not.toMatch(/\w_\w+ ?=|format ?=/);
      return { refusal: result.failure.detail };
    }
    const [{ columns, sample }] = result.datasets;
    const rows = sample.map(row => columns.map(column => row[column.name]));
    return { columns, rows };
  }

  /** A cell comes back as it was written, or as the value that it stands for. */
  async function roundTrip({ names, rows: cells }, name, content) {
    const { refusal, columns, rows } = await read(name, content);
    if (refusal) {
      expect(refusal).toMatch(/(line|row)s? \d+.* Set .* on the table/s);
      return 'asked';
    }
    const isText = n => columns[n].type === 'text';
    const plain = value =>
      `${value}`
        .replace('T', ' ')
        .replace(/(\.\d*?)0+$/, '$1')
        .replace(/\.$/, '');
    expect(columns.map(column => column.name)).toEqual(names);
    expect(
      rows.map(row =>
        row.map((cell, n) => (cell === null || isText(n) ? cell : plain(cell))),
      ),
    ).toEqual(
      cells.map(row =>
        row.map((cell, n) => cell && (isText(n) ? cell.written : cell.value)),
      ),
    );
    return 'read';
  }

  fuzz(
    'gives back the table that a CSV file was made of, or asks',
    {
      inputs: fc.tuple(anyTable, anyDialect),
      quickRound: 8,
      outcomes: ['read'],
    },
    () =>
      ([table, dialect]) =>
        roundTrip(table, 'a.csv', toCsv(table, dialect)),
  );

  fuzz(
    'gives back the table that a JSON file was made of, or asks',
    {
      inputs: fc.tuple(anyTable, fc.boolean()),
      quickRound: 4,
      outcomes: ['read'],
    },
    () =>
      ([table, isArray]) =>
        roundTrip(table, 'a.json', toJson(table, isArray)),
  );

  fuzz(
    'reads a damaged CSV file as another parser does, or refuses it',
    {
      inputs: fc.tuple(anyTable, anyDialect, byteDamage, fc.boolean()),
      quickRound: 20,
      outcomes: ['read', 'refused'],
    },
    () =>
      async ([table, { delimiter, lineEnd, quotesAll }, damage, isGuessed]) => {
        const whole = toCsv(table, { delimiter, lineEnd, quotesAll });
        const header = whole.indexOf(lineEnd) + lineEnd.length;
        const content = Buffer.concat([
          whole.subarray(0, header),
          damageBytes(whole.subarray(header), damage),
        ]);
        const { refusal, rows } = await read('a.csv', content, {
          types: allText(table.names),
          ...(!isGuessed && {
            delimiter,
            skip: 0,
            skipFooter: 0,
            quote: '"',
            totalRow: 'keep',
          }),
        });
        if (refusal) {
          return 'refused';
        }
        // Parsers differ on spaces beside quotes, and on whether "" is empty or missing.
        const tidy = some =>
          some
            .map(row => row.map(cell => cell?.trim() ?? ''))
            .filter(row => row.some(Boolean));
        const text = utf8(content).replace(/\r\n?/g, '\n');
        const readings = [text, text.replace(/(^|[\n,;|\t]) "/g, '$1"')].map(
          each =>
            attempt(() =>
              tidy(
                parse(each, {
                  delimiter,
                  from: 2,
                  relax_quotes: true,
                  relax_column_count: true,
                }),
              ),
            ),
        );
        // Every row may end in a delimiter that the header lacks.
        const padded = tidy(rows).map(row => [...row, '']);
        const isRight = readings.some(
          each => isEqual(each, tidy(rows)) || isEqual(each, padded),
        );
        expect(isRight ? readings[0] : tidy(rows)).toEqual(readings[0]);
        return 'read';
      },
  );

  fuzz(
    'reads a damaged JSON file as JSON.parse does, or refuses it',
    {
      inputs: fc.tuple(anyTable, fc.boolean(), byteDamage),
      quickRound: 10,
      outcomes: ['refused'],
    },
    () =>
      async ([table, isArray, damage]) => {
        const content = damageBytes(toJson(table, isArray), damage);
        const { refusal, columns, rows } = await read('a.json', content, {
          types: allText(table.names),
        });
        if (refusal) {
          return 'refused';
        }
        // A comma after the last value, or a line break too many or too few, loses nothing.
        const text = utf8(content).trim();
        const objects = attempt(
          JSON.parse,
          (isArray ? text : `[${text}]`).replace(
            /("(?:[^"\\]|\\.)*")|(})\s*(?={)|,\s*(?=[\]}])/g,
            (_, string, end) => string ?? (end ? '},' : ''),
          ),
        );
        expect(isError(objects) && text).toBe(false);
        // A column whose name was damaged is not declared as text.
        const places = table.names.map(name =>
          columns.findIndex(column => column.name === name),
        );
        expect(rows.map(row => places.map(n => row[n]))).toEqual(
          objects.map(object =>
            table.names.map(name => object[name]?.toString() ?? null),
          ),
        );
        return 'read';
      },
  );
});
