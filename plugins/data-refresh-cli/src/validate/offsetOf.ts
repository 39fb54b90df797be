import { isAlias, isMap, isNode, isScalar, isSeq, type Document } from 'yaml';

const SEGMENT = /\[("(?:[^"\\]|\\.)*")\]|[^.[\]]+/g;

/** Where a path such as `spec.checks[0].name` is written, or else the nearest key above it. */
export function offsetOf(document: Document.Parsed, path: string): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range[0] ?? 0;
  for (const [plain, quoted] of path.matchAll(SEGMENT)) {
    const segment: string = quoted ? JSON.parse(quoted) : plain;
    const parent = isAlias(node) ? node.resolve(document) : node;
    let marker: unknown;
    if (isMap(parent)) {
      const pair = parent.items.find(
        ({ key }) => isScalar(key) && String(key.value) === segment,
      );
      [marker, node] = [pair?.key, pair?.value];
    } else if (isSeq(parent)) {
      marker = node = parent.items[Number(segment)];
    }
    if (!isNode(marker) || !marker.range) {
      break;
    }
    [offset] = marker.range;
  }
  return offset;
}
