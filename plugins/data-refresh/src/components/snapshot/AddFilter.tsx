import {
  Button,
  DialogTrigger,
  Popover,
  Select,
  TextField,
} from '@backstage/ui';
import { RiFilter3Line } from '@remixicon/react';
import {
  FILTER_OPERATORS,
  MAX_FILTER_LENGTH,
  takesValue,
  type Column,
  type FilterOperator,
  type RowFilter,
} from 'backstage-plugin-data-refresh-common/internal';
import { useState } from 'react';
import { useTranslate } from '../../translation';
import styles from './Snapshot.module.css';

interface Props {
  columns: Column[];
  onAdd: (filter: RowFilter) => void;
}

function FilterForm({ columns, onAdd }: Props): JSX.Element {
  const t = useTranslate();
  const [column, setColumn] = useState(columns[0].name);
  const [operator, setOperator] = useState<FilterOperator>('eq');
  const [value, setValue] = useState('');
  return (
    <form
      className={styles.filterForm}
      onSubmit={event => {
        event.preventDefault();
        onAdd({ column, operator, value });
      }}
    >
      <Select
        label={t('rows.column')}
        options={columns.map(({ name }) => ({ id: name, label: name }))}
        value={column}
        onChange={id => setColumn(String(id))}
      />
      <Select
        label={t('rows.condition')}
        options={FILTER_OPERATORS.map(id => ({
          id,
          label: t(`rows.operator.${id}`),
        }))}
        value={operator}
        onChange={id => setOperator(id as FilterOperator)}
      />
      {takesValue(operator) && (
        <TextField
          label={t('rows.value')}
          secondaryLabel={columns.find(({ name }) => name === column)?.type}
          maxLength={MAX_FILTER_LENGTH}
          value={value}
          onChange={setValue}
        />
      )}
      <Button type="submit">{t('rows.apply')}</Button>
    </form>
  );
}

export function AddFilter(props: Props & { isDisabled: boolean }): JSX.Element {
  const t = useTranslate();
  const [isOpen, setOpen] = useState(false);
  return (
    <DialogTrigger isOpen={isOpen} onOpenChange={setOpen}>
      <Button
        variant="secondary"
        iconStart={<RiFilter3Line />}
        isDisabled={props.isDisabled}
      >
        {t('rows.addFilter')}
      </Button>
      <Popover placement="bottom start" hideArrow>
        <FilterForm
          columns={props.columns}
          onAdd={filter => {
            setOpen(false);
            props.onAdd(filter);
          }}
        />
      </Popover>
    </DialogTrigger>
  );
}
