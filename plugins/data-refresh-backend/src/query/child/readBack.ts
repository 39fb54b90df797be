import { createHash } from 'node:crypto';
import {
  DuckDBTypeId,
  type DuckDBConnection,
  type DuckDBType,
} from '@duckdb/node-api';
import { jsonValue } from './formatValue';
import type { ParquetTable } from './openParquet';

const FITS_64_BITS = [
  DuckDBTypeId.BOOLEAN,
  DuckDBTypeId.SMALLINT,
  DuckDBTypeId.INTEGER,
  DuckDBTypeId.BIGINT,
  DuckDBTypeId.FLOAT,
  DuckDBTypeId.DOUBLE,
  DuckDBTypeId.DATE,
  DuckDBTypeId.TIME,
  DuckDBTypeId.TIMESTAMP,
  DuckDBTypeId.TIMESTAMP_NS,
  DuckDBTypeId.TIMESTAMP_TZ,
];

/** Reads every value of a stored dataset, to count and fingerprint its rows. */
export async function readBack(
  duckdb: DuckDBConnection,
  { from, types }: ParquetTable,
): Promise<{ count: number; fingerprint: string }> {
  const values = types.map((type, index) => hashable(`c${index}`, type));
  // A sum ignores order and, unlike an XOR, does not cancel out equal rows.
  const result = await duckdb.run(
    `SELECT count(*), sum(hash(hash(${values.join()}))) FROM ${from}`,
  );
  const [[count, sum]] = result.getChunk(0).getRows();
  return {
    count: Number(count),
    // Types are hashed too: 1.50 and 15.0 are both stored as 150.
    fingerprint: createHash('sha256')
      .update([count, sum, ...types].join())
      .digest('hex'),
  };
}

/**
 * DuckDB's hash tells apart all values of up to 64 bits, but wider ones collide
 * readily: a 128-bit 0 and -1 hash alike. Wider values go through MD5.
 */
function hashable(cell: string, type: DuckDBType): string {
  if (
    FITS_64_BITS.includes(type.typeId) ||
    (type.typeId === DuckDBTypeId.DECIMAL && type.width <= 18)
  ) {
    return cell;
  }
  return type.typeId === DuckDBTypeId.VARCHAR
    ? `md5_number(${cell})`
    : `md5_number(${jsonValue(cell, type)}::VARCHAR)`;
}
