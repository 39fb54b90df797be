import { SourceError } from 'backstage-plugin-data-refresh-node/driver';
import type { Copy } from '../problems';
import type { Workspace } from '../Workspace';
import { Column, tidy, withoutNullValues, type TextColumn } from './Column';
import { typeSerialDates } from './serialDates';
import { matches, type TextSql } from './sql';
import { typeDates } from './typeDates';
import { typeNumbers } from './typeNumbers';

/**
 * The typing rules of every format. Resolves to the SQL that turns a cell into
 * its value. A column gets a type only if every one of its values fits it.
 */
export async function inferType(
  workspace: Workspace,
  source: TextColumn,
): Promise<TextSql> {
  const convert = await findConversion(new Column(workspace, source));
  return cell => {
    const text = withoutNullValues(cell, source.table);
    return convert ? convert(tidy(text)) : text;
  };
}

/** Resolves to nothing for a column of text. */
async function findConversion(column: Column): Promise<TextSql | undefined> {
  const sample = column.declared === 'text' ? [] : await column.sample();
  const serialDates = await typeSerialDates(column, sample);
  if (serialDates) {
    return serialDates;
  }
  switch (column.declared) {
    case 'text':
      return undefined;
    case 'boolean':
      return typeBooleans(column);
    case 'bigint':
    case 'decimal':
    case 'double':
      return typeNumbers(column, sample);
    case 'date':
    case 'timestamp':
    case 'timestamptz':
      return typeDates(column, sample);
    default:
      if (sample.length === 0) {
        return undefined;
      }
      return /^(true|false)$/i.test(sample[0])
        ? typeBooleans(column)
        : ((await typeNumbers(column, sample)) ?? typeDates(column, sample));
  }
}

async function typeBooleans(column: Column): Promise<TextSql | undefined> {
  const misfits = await column.misfits(text => matches(text, '(?i)true|false'));
  if (misfits.length === 0) {
    return text => `${text}::BOOLEAN`;
  }
  return column.declared && column.refuseMisfits('boolean', misfits);
}

/** Fails if the table's `types` option names a column that the file lacks. */
export function checkDeclared(file: Copy, columns: string[]): void {
  const unknown = Object.keys(file.table.types ?? {}).find(
    name => !columns.includes(name),
  );
  if (unknown !== undefined) {
    throw new SourceError(
      'schema_drift',
      `${file.name} has no column "${unknown}", which the table's types option names`,
    );
  }
}
