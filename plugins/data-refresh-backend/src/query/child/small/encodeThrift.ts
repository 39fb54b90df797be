/** A number is a 32-bit integer, a bigint one of 64 bits, and a struct has its fields under their ids. */
export type Thrift = boolean | number | bigint | string | Thrift[] | Struct;

export interface Struct {
  [id: number]: Thrift;
}

const TYPES = { number: 5, bigint: 6, string: 8, list: 9, object: 12 };

function typeOf(value: Thrift): number {
  if (typeof value === 'boolean') {
    return value ? 1 : 2;
  }
  return TYPES[Array.isArray(value) ? 'list' : (typeof value as 'object')];
}

/** Seven bits to a byte, the lowest first. */
export function varint(value: number): number[] {
  return value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)];
}

function write(bytes: number[], value: Thrift): void {
  if (typeof value === 'number' || typeof value === 'bigint') {
    bytes.push(...varint(2 * Number(value)));
  } else if (typeof value === 'string') {
    const text = Buffer.from(value);
    bytes.push(...varint(text.length));
    text.forEach(byte => bytes.push(byte));
  } else if (Array.isArray(value)) {
    const { length, 0: first = {} } = value;
    bytes.push((Math.min(length, 15) << 4) | typeOf(first));
    bytes.push(...(length < 15 ? [] : varint(length)));
    value.forEach(item => write(bytes, item));
  } else if (typeof value === 'object') {
    let last = 0;
    for (const [id, field] of Object.entries(value)) {
      bytes.push(((Number(id) - last) << 4) | typeOf(field));
      write(bytes, field);
      last = Number(id);
    }
    bytes.push(0);
  }
}

/** Thrift's compact protocol, as far as Parquet's headers need it: no negative number, and ids at most 15 apart. */
export function encodeThrift(struct: Struct): Buffer {
  const bytes: number[] = [];
  write(bytes, struct);
  return Buffer.from(bytes);
}
