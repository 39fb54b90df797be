import type { Schedule } from 'backstage-plugin-data-refresh-common';
import { describeSchedule } from '../../../format/schedule';
import { useTranslate } from '../../../translation';
import { NoValue } from '../layout/NoValue';
import { Note } from '../layout/Note';

export function ScheduleText(props: {
  schedule: Schedule | null;
}): JSX.Element {
  const t = useTranslate();
  if (!props.schedule) {
    return <NoValue />;
  }
  const { words, note } = describeSchedule(props.schedule, t);
  return (
    <>
      {words}
      {note && <Note>{note}</Note>}
    </>
  );
}
