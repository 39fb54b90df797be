import { groupBy, uniqBy } from 'lodash';
import type { Dashboard, Evidence, Message, Run } from '../Evidence';
import { MINUTE } from '../world/Clock';
import { isWithin, refreshesOf, timeOf, type Finding } from './Finding';

/** Trouble that is over sooner may have come and gone while no replica could sweep. */
const LASTING = 3 * MINUTE;

const ENDINGS = ['recovery', 'closed'];

/** From the run that calls for an alert until the next good one. */
interface Spell {
  dashboard: string;
  cause: 'runs' | 'check';
  from: number;
  until: number;
}

function spellsOf(
  { ref, fragileCheck }: Dashboard,
  evidence: Pick<Evidence, 'runs' | 'queries'>,
): Spell[] {
  const spoilt = evidence.queries.filter(
    query => fragileCheck && query.spoilt && query.dashboard === ref,
  );
  const failsCheck = (run: Run): boolean =>
    spoilt.some(({ at }) => isWithin(at, run.startedAt, run.finishedAt));

  const spells: Spell[] = [];
  let open: Spell | undefined;
  let failures = 0;
  for (const run of refreshesOf(evidence, ref)) {
    const published = run.status === 'succeeded';
    failures = published ? 0 : failures + Number(run.status === 'failed');
    const troubled = published ? failsCheck(run) : failures >= 2;
    if (troubled && !open) {
      open = {
        dashboard: ref,
        cause: published ? 'check' : 'runs',
        from: run.finishedAt!,
        until: Infinity,
      };
      spells.push(open);
    } else if (published && !troubled && open) {
      open.until = run.finishedAt!;
      open = undefined;
    }
  }
  return spells.filter(({ from, until }) => until - from >= LASTING);
}

/** The messages about each incident as they arrived, without repeats. */
function incidentsOf(messages: Message[]): Message[][] {
  return Object.values(groupBy(uniqBy(messages, 'id'), 'incident'));
}

export function everyLastingFailureWasAnnounced(
  evidence: Pick<Evidence, 'dashboards' | 'runs' | 'queries' | 'messages'>,
): Finding {
  const spells = evidence.dashboards.flatMap(dashboard =>
    spellsOf(dashboard, evidence),
  );
  const incidents = incidentsOf(evidence.messages);
  // It must have been announced while it lasted, and not been called over too soon.
  const isAnnounced = ({ dashboard, until }: Spell): boolean =>
    incidents.some(
      ([first, ...later]) =>
        first.dashboard === dashboard &&
        first.type === 'alert' &&
        first.writtenAt <= until &&
        !later.some(
          ({ type, writtenAt }) => ENDINGS.includes(type) && writtenAt < until,
        ),
    );
  return {
    violations: spells
      .filter(spell => !isAnnounced(spell))
      .map(
        ({ dashboard, from }) =>
          `No open alert covered the trouble of ${dashboard} from ${timeOf(from)}`,
      ),
    needs: {
      'spells of failed runs': spells.filter(({ cause }) => cause === 'runs')
        .length,
      'of a failed check': spells.filter(({ cause }) => cause === 'check')
        .length,
    },
  };
}

export function everyAnnouncedFailureWasClosed({
  messages,
  openIncidents,
}: Pick<Evidence, 'messages' | 'openIncidents'>): Finding {
  const incidents = incidentsOf(messages);
  return {
    violations: [
      ...incidents.flatMap(told => {
        const types = told.map(({ type }) => type).join(', ');
        // A model leaves the dbt project every so often, which can end an incident with no recovery.
        const story = told[0].dashboard?.startsWith('resource:shop/')
          ? types.replace(/closed$/, 'recovery')
          : types;
        return /^alert(, alert|, reminder)*, recovery$/.test(story)
          ? []
          : `Of incident ${told[0].incident} the peer got: ${types}`;
      }),
      ...openIncidents.map(key => `Incident ${key} is still open`),
    ],
    needs: { incidents: incidents.length, messages: messages.length },
    notes: {
      'repeated under the same id': messages.length - incidents.flat().length,
    },
  };
}
