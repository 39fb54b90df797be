import { DEFAULT_NAMESPACE, parseEntityRef } from '@backstage/catalog-model';

/** A title, with its namespace unless that is the default one, since titles repeat across namespaces. */
export function titleOf(subject: { entityRef: string; title: string }): string {
  const { namespace } = parseEntityRef(subject.entityRef);
  return namespace === DEFAULT_NAMESPACE
    ? subject.title
    : `${subject.title} (${namespace})`;
}

/** The name of an entry whose title another in the list has too. */
export function nameIfAmbiguous<
  T extends { entityRef: string; title: string; name: string },
>(entry: T, list: T[]): string | undefined {
  const title = titleOf(entry);
  return list.some(other => other !== entry && titleOf(other) === title)
    ? entry.name
    : undefined;
}
