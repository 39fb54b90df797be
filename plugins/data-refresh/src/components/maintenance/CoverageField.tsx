import { Select } from '@backstage/ui';
import type { Dashboard } from 'backstage-plugin-data-refresh-common';
import { useLoaded } from '../../live/useLoaded';
import { useTranslate } from '../../translation';
import { Field } from '../common/inputs/Field';
import { ToggleField } from '../common/inputs/ToggleField';

const KINDS = ['entities', 'sources', 'owners'] as const;

export interface Coverage {
  kind: (typeof KINDS)[number];
  names: string[];
}

/** What a kind of coverage starts with: the dashboard's own ref, source or owner. */
export function coverageOf(
  kind: Coverage['kind'],
  dashboard?: Dashboard,
): Coverage {
  const name = {
    entities: dashboard?.entityRef,
    sources: dashboard?.source,
    owners: dashboard?.owner,
  }[kind];
  return { kind, names: name ? [name] : [] };
}

/** Asks what a window covers. */
export function CoverageField(props: {
  dashboard?: Dashboard;
  value: Coverage;
  problem: string | false;
  onChange: (value: Coverage) => void;
}): JSX.Element {
  const { dashboard, value, problem, onChange } = props;
  const { kind, names } = value;
  const t = useTranslate();
  const facets = useLoaded(['coverage'], api => api.getFacets()).answer?.value;
  const offered =
    kind === 'entities'
      ? []
      : [...new Set([...(facets?.[kind] ?? []), ...names])];
  return (
    <Field problem={problem}>
      <ToggleField
        label={t('maintenance.covers')}
        options={KINDS.filter(id => dashboard || id !== 'entities').map(id => ({
          id,
          label: t(`maintenance.kind.${id}`),
        }))}
        chosen={[kind]}
        onChange={([id]) => onChange(coverageOf(id, dashboard))}
      />
      {kind !== 'entities' && (
        <Select
          selectionMode="multiple"
          aria-label={t(`maintenance.kind.${kind}`)}
          placeholder={t('maintenance.choose')}
          options={offered.map(id => ({
            id,
            label: id.replace(/^group:default\//, ''),
          }))}
          search={offered.length > 12 || undefined}
          isInvalid={Boolean(problem)}
          value={names}
          onChange={keys => onChange({ kind, names: keys.map(String) })}
        />
      )}
    </Field>
  );
}
