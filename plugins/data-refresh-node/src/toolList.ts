/**
 * One page of a list, with the length of the whole list if the tool gives it.
 *
 * @public
 */
export interface ToolPage<T> {
  page: T[];
  total: number | undefined;
}

/**
 * Joins pages. The list is not `whole` if it changed between two of them,
 * which shifts the rest.
 *
 * @public
 */
export async function toolList<T>(
  pages: AsyncIterable<ToolPage<T>>,
  idOf: (entry: T) => unknown,
): Promise<{ entries: T[]; whole: boolean }> {
  const entries = new Map<unknown, T>();
  const totals = [];
  for await (const { page, total } of pages) {
    page.forEach(entry => entries.set(idOf(entry), entry));
    totals.push(total);
  }
  return {
    entries: [...entries.values()],
    whole: totals.every(total => (total ?? entries.size) === entries.size),
  };
}
