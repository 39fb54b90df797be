import type { Evidence } from '../Evidence';
import {
  everyAnnouncedFailureWasClosed,
  everyLastingFailureWasAnnounced,
} from './alerts';
import { nothingWaitedForTheWrongClock } from './correction';
import {
  discoveredEntitiesKeepTheirHistory,
  noReportIsLost,
  nothingFailedWasGreen,
} from './elsewhere';
import { theFaultsWereWeathered } from './faults';
import type { Finding } from './Finding';
import { everyReadWasWhole, noOldDataWasUpToDate } from './reads';
import {
  everySlotIsAccountedFor,
  noRunIsLeftOpen,
  noSlotRanTwice,
} from './slots';
import { noSecretLeaked, nothingIsLeft } from './traces';
import { theUpgradeKeptEverything } from './upgrade';

/** One gives nothing if the round did not have its fault. */
const INVARIANTS: Record<string, (evidence: Evidence) => Finding | undefined> =
  {
    'The faults were felt, and no replica crashed': theFaultsWereWeathered,
    'No slot ran twice': noSlotRanTwice,
    'Every slot has a run or a reason': everySlotIsAccountedFor,
    'No run is left open': noRunIsLeftOpen,
    'Every read was of one whole snapshot': everyReadWasWhole,
    'No old data was Up to date': noOldDataWasUpToDate,
    'Every lasting failure was announced': everyLastingFailureWasAnnounced,
    'Every announced failure was closed': everyAnnouncedFailureWasClosed,
    'No acknowledged report is lost': noReportIsLost,
    'Nothing failed was green, and nothing repaired was Failing':
      nothingFailedWasGreen,
    'Discovered entities keep their history':
      discoveredEntitiesKeepTheirHistory,
    'The upgrade kept everything': theUpgradeKeptEverything,
    'Nothing waited for a clock that was ahead': nothingWaitedForTheWrongClock,
    'No secret is in a log, table or alert': noSecretLeaked,
    'No process or temporary file is left': nothingIsLeft,
  };

export interface Judgement {
  invariant: string;
  counts: Record<string, number>;
  /** It holds if there are none. */
  problems: string[];
}

export function judge(evidence: Evidence): Judgement[] {
  return Object.entries(INVARIANTS).flatMap(([invariant, verify]) => {
    const finding = verify(evidence);
    if (!finding) {
      return [];
    }
    const { violations, needs, notes } = finding;
    const untested = Object.entries(needs)
      .filter(([, count]) => count <= 0)
      .map(([name]) => `Too little happened to tell: 0 ${name}`);
    return {
      invariant,
      counts: { ...needs, ...notes },
      problems: [...violations, ...untested],
    };
  });
}
