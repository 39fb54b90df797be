import {
  NOW,
  aDashboard,
  aRun,
  anActiveRun,
  at,
} from '../__testUtils__/fixtures';
import { paceOfDashboards, paceOfRun, paceOfRuns } from './pace';

const running = anActiveRun({ status: 'running' });

describe('pace', () => {
  it.each([
    ['a queued run', paceOfRun(anActiveRun()), 2],
    ['a running one', paceOfRun(running), 6],
    ['a finished one', paceOfRun(aRun()), 60],
    ['a list with a run in it', paceOfRuns([aRun(), anActiveRun()]), 10],
    [
      'a list with a run that a person started',
      paceOfRuns([running, anActiveRun({ trigger: 'on_demand' })]),
      2,
    ],
    ['a list at rest', paceOfRuns([aRun()]), 60],
    ['dashboards at rest', paceOfDashboards([aDashboard()], NOW), 60],
    [
      'a dashboard that is about to go stale',
      paceOfDashboards([aDashboard({ staleAt: at(20_000) })], NOW),
      21,
    ],
  ])('polls %s', (_, pace, seconds) => {
    expect(pace).toBe(seconds * 1000);
  });
});
