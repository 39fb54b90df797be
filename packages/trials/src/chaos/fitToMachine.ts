import { omit } from 'lodash';
import type { FaultKind, Round } from './rounds';
import { Disk } from './world/Disk';

/** A round without the faults that this machine cannot inflict, and a sentence for each of those. */
export async function fitToMachine(
  round: Round,
): Promise<{ round: Round; skipped: string[] }> {
  await using disk = await Disk.create();
  const { TRIAL_PGBOUNCER, TRIAL_RELEASE } = process.env;
  const needs: Partial<Record<FaultKind, string | false>> = {
    'scratch disk filled':
      !disk.means && 'the right to mount a tmpfs, or `prlimit`',
    'database disk filled':
      disk.means !== 'tmpfs' && 'the right to mount a tmpfs',
    'pooler restarted':
      !TRIAL_PGBOUNCER && 'PgBouncer. Get it with `apt-get install pgbouncer`',
    upgrade:
      !TRIAL_RELEASE && 'the git history. Get it with `git fetch --unshallow`',
  };
  const lacking = (Object.keys(round.faults) as FaultKind[]).filter(
    kind => needs[kind],
  );
  return {
    round: { ...round, faults: omit(round.faults, lacking) },
    skipped: lacking.map(
      kind => `Skipped "${kind}", which needs ${needs[kind]}.`,
    ),
  };
}
