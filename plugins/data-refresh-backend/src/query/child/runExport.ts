import { join } from 'node:path';
import { quotedIdentifier, quotedString } from '@duckdb/node-api';
import type { ExportJob } from '../engine/protocol';
import { jsonValue, textValue } from './formatValue';
import { openPage } from './openParquet';
import { withDuckDb } from './withDuckDb';

// The start of a cell that a spreadsheet would run, unless it is a number.
const FORMULA = /^(\s*[=+\-@]|[\t\r])/;
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?$/;

const COPY_OPTIONS = {
  json: 'FORMAT json, ARRAY true',
  csv: 'FORMAT csv, HEADER true',
};

/** Writes a stored dataset, or a page of it, as JSON or CSV. */
export async function runExport(
  job: ExportJob,
  signal: AbortSignal,
): Promise<string> {
  const { directory, limits, path, format, columns } = job;
  const output = join(directory, `export.${format}`);
  const sandbox = {
    directory,
    files: [path],
    timezone: 'UTC',
    limits,
    signal,
    // More threads would buffer rows to keep their order.
    threads: 1,
    // An export compresses nothing, which leaves more room for large values.
    bufferShare: 0.7,
  };

  await withDuckDb(sandbox, async duckdb => {
    const { page, types } = await openPage(duckdb, job);
    const select = columns.map(({ name, type }, index) => {
      const cell = `page.c${index}`;
      if (format === 'json') {
        return `${jsonValue(cell, types[index])} AS ${quotedIdentifier(name)}`;
      }
      const text = textValue(cell, types[index]);
      return `${type === 'text' ? inertCell(text) : text} AS ${quotedIdentifier(inertHeader(name))}`;
    });
    await duckdb.run(
      `COPY (SELECT ${select.join()} FROM ${page} AS page)
       TO ${quotedString(output)} (${COPY_OPTIONS[format]})`,
    );
  });
  return output;
}

function inertHeader(name: string): string {
  return FORMULA.test(name) && !NEGATIVE_NUMBER.test(name) ? `'${name}` : name;
}

function inertCell(text: string): string {
  const test = ({ source }: RegExp): string =>
    `regexp_matches(${text}, ${quotedString(source)})`;
  return `if(${test(FORMULA)} AND NOT ${test(NEGATIVE_NUMBER)}, '''' || ${text}, ${text})`;
}
