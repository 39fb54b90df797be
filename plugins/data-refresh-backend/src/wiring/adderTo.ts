/** The method of an extension point that adds a type to `types`. */
export function adderTo<T extends { type: string }>(
  types: Map<string, T>,
): (added: T) => void {
  return added => {
    if (types.has(added.type)) {
      throw new Error(`The type "${added.type}" is added twice`);
    }
    types.set(added.type, added);
  };
}
