// What people and their tools do to a dashboard. Each step says when it can be
// taken, and may return details for the log.
import { union, xor } from 'lodash';
import { pathOf } from '../TestClient';
import { DAY, HOUR, MINUTE } from './calendar';
import { MODELS } from './History';
import { isReporting, partsOf, report, runJob } from './jobs';
import { isMaintained } from './oracle';

const REPAIRED = { broken: [], dirty: false, stopped: false };

const listed = ({ goneAt }) => !goneAt;
const executed = d => listed(d) && d.kind === 'executed';
const dbt = (d, h) => d.kind === 'dbt' && isReporting(h, d);
/** A ping has no id and no time, so it can be neither late nor repeated. */
const dated = (d, h) => d.kind !== 'ping' && isReporting(h, d);
const above = (d, h) => h.dashboards.slice(0, h.dashboards.indexOf(d));

export function edit(d, h, changes) {
  Object.assign(d, changes, { editedAt: h.clock.now });
  if (d.schedule === 'after upstream' && d.dependsOn.length === 0) {
    d.schedule = 'daily';
  }
  return JSON.stringify(changes);
}

function leave(d, h) {
  d.goneAt = h.clock.now;
}

function replace(d, h, changes) {
  h.dashboards[h.dashboards.indexOf(d)] = h.declare({ ...d, ...changes });
}

const canRun = (d, h) =>
  isReporting(h, d) || (executed(d) && !d.mistake && d.state !== 'archived');

/** Presses Run now, or runs the job elsewhere, if that can be done. */
export async function rerun(d, h, backend) {
  if (isReporting(h, d)) {
    await report(h, d, runJob(h, d), backend);
  } else if (canRun(d, h)) {
    d.byHand = true;
    await backend.ok('POST', `${pathOf(d.name)}/runs`, {});
  }
}

/** Most histories are short, so a change in the data often comes with a run. */
async function maybeRerun(d, h, backend) {
  if (h.dice.chance(0.6)) {
    await rerun(d, h, backend);
  }
}

export const STEPS = {
  breaks: {
    weight: 14,
    when: d => xor(d.broken, partsOf(d)).length > 0,
    async take(d, h, backend) {
      const part = h.dice.pick(partsOf(d));
      d.broken = union(d.broken, [part]);
      d.unreachable = h.dice.chance(0.3);
      await maybeRerun(d, h, backend);
      return part;
    },
  },
  'is repaired': {
    weight: 10,
    when: d => d.broken.length > 0 || d.dirty || d.stopped,
    async take(d, h, backend) {
      Object.assign(d, REPAIRED);
      await (d.kind === 'dbt' ? undefined : maybeRerun(d, h, backend));
    },
  },
  'gets bad rows': {
    weight: 6,
    when: d => d.kind === 'executed' && !d.dirty,
    take: (d, h, backend) =>
      maybeRerun(Object.assign(d, { dirty: true }), h, backend),
  },
  'loses its job': {
    weight: 2,
    when: d => d.kind !== 'executed' && !d.stopped,
    take: d => void (d.stopped = true),
  },

  'is run by hand': { weight: 5, when: canRun, take: rerun },
  'has its checks run': {
    weight: 2,
    when: d => executed(d) && d.check,
    take: async (d, _, backend) =>
      void (await backend.send('POST', `${pathOf(d.name)}/checks/run`, {})),
  },
  'is built in part': {
    weight: 20,
    when: dbt,
    take(d, h, backend) {
      const which = h.dice.pick(['build', 'run', 'test']);
      const command = h.dice.pick([
        ['run'],
        ['snapshot'],
        ...MODELS.map(model => [which, model]),
      ]);
      return report(h, d, runJob(h, d, command), backend);
    },
  },
  'has a dbt test edited': {
    weight: 4,
    when: dbt,
    take(d, h) {
      const old = h.dice.pick(d.tests);
      const model = MODELS[d.tests.indexOf(old)];
      d.tests = d.tests.map(test => (test === old ? h.newTest(model) : test));
      d.oldTests = [...d.oldTests, old];
      return old;
    },
  },
  'runs, and its report is held up': {
    weight: 6,
    when: dated,
    take: (d, h) => void runJob(h, d),
  },
  'is reported late': {
    weight: 8,
    when: (d, h) => dated(d, h) && d.runs.some(run => !run.sent),
    async take(d, h, backend) {
      const run = h.dice.pick(d.runs.filter(({ sent }) => !sent));
      await report(h, d, run, backend);
      return run.id;
    },
  },
  'is reported again': {
    weight: 3,
    when: (d, h) => dated(d, h) && d.runs.some(run => run.sent),
    async take(d, h, backend) {
      const run = h.dice.pick(d.runs.filter(({ sent }) => sent));
      await report(h, d, run, backend);
      return run.id;
    },
  },

  'has its query edited': {
    weight: 2,
    when: executed,
    take: (d, h) => edit(d, h, { query: d.query + 1 }),
  },
  'has its check edited': {
    weight: 4,
    when: d => executed(d) && d.check,
    take(d, h) {
      const description = h.newName('text');
      return edit(d, h, { check: { ...d.check, description } });
    },
  },
  'gains or loses its check': {
    weight: 3,
    when: executed,
    take(d, h) {
      d.checked = undefined;
      const check = d.check ? null : { blocking: h.dice.chance(0.5) };
      return edit(d, h, { check });
    },
  },
  'is rescheduled': {
    weight: 2,
    when: listed,
    take(d, h) {
      d.rescheduledAt = d.kind === 'executed' ? h.clock.now : undefined;
      const schedule = h.pickSchedule(d.dependsOn);
      return edit(d, h, { schedule, grace: h.dice.chance(0.25) });
    },
  },
  'gains or loses an upstream': {
    weight: 3,
    when: (d, h) => listed(d) && above(d, h).length > 0,
    take(d, h) {
      const names = [
        ...d.dependsOn,
        ...above(d, h)
          .filter(listed)
          .map(({ name }) => name),
      ];
      return edit(d, h, {
        dependsOn: xor(d.dependsOn, [h.dice.pick(names) ?? []].flat()),
      });
    },
  },
  'gets a mistake in its definition': {
    weight: 1,
    when: d => listed(d) && !d.mistake,
    take: (d, h) =>
      edit(d, h, { mistake: h.dice.pick(['misspelt', 'misplaced']) }),
  },
  'has its definition corrected': {
    weight: 20,
    when: d => listed(d) && d.mistake,
    take: (d, h) => edit(d, h, { mistake: null }),
  },
  'is paused or archived': {
    weight: 2,
    when: d => listed(d) && d.state === 'active',
    take: (d, h) =>
      edit(d, h, { state: h.dice.pick(['paused', 'paused', 'archived']) }),
  },
  'is resumed': {
    weight: 14,
    when: d => listed(d) && d.state !== 'active',
    take: (d, h) => edit(d, h, { state: 'active' }),
  },
  'is muted': {
    weight: 1,
    when: listed,
    async take(d, h, backend) {
      d.mutedUntil = h.clock.now + 3 * DAY;
      const until = new Date(d.mutedUntil).toISOString();
      await backend.ok('PUT', `${pathOf(d.name)}/mute`, {
        until,
        reason: 'Known',
      });
    },
  },
  'goes into maintenance': {
    weight: 3,
    when: (d, h) => listed(d) && !h.clock.ahead,
    async take(d, h, backend) {
      const until = h.clock.now + h.dice.pick([5 * HOUR, 3 * DAY]);
      const window = await backend.ok('POST', '/maintenance', {
        entities: [d.name],
        until: new Date(until).toISOString(),
        reason: 'Planned',
      });
      d.windows.push({ id: window.id, until });
      return `until ${window.until}`;
    },
  },
  'has a window ended early': {
    weight: 6,
    when: (d, h) => isMaintained(h, d) && !h.clock.ahead,
    async take(d, h, backend) {
      d.windows = d.windows.filter(({ until }) => until > h.clock.now);
      await backend.ok('DELETE', `/maintenance/${d.windows.shift().id}`);
    },
  },

  'moves to another file': {
    weight: 1,
    when: listed,
    take: (d, h) => edit(d, h, { file: h.newName('file') }),
  },
  'is handed to another team': {
    weight: 2,
    when: listed,
    take(d, h) {
      Object.assign(d, { mutedUntil: undefined, alarmingSince: undefined });
      return edit(d, h, { owner: h.newName('team') });
    },
  },
  'is renamed': {
    weight: 1,
    when: listed,
    take(d, h) {
      const name = h.newName('d');
      leave(d, h);
      replace(d, h, { name });
      h.listed()
        .filter(each => each.dependsOn.includes(d.name) && h.dice.chance(0.5))
        .forEach(each => {
          const dependsOn = xor(each.dependsOn, [d.name, name]);
          h.note(each, `follows ${edit(each, h, { dependsOn })}`);
        });
      return name;
    },
  },
  'leaves the catalog': { weight: 2, when: listed, take: leave },
  'returns to the catalog': {
    weight: 40,
    when: (d, h) => h.clock.now - d.goneAt < 29 * DAY,
    take(d, h) {
      d.wasLost ||= h.clock.now - d.goneAt > 14 * MINUTE;
      edit(d, h, { goneAt: undefined });
    },
  },
  'is declared anew by another team': {
    weight: 1,
    when: () => true,
    take: (d, h) =>
      replace(d, h, {
        owner: h.newName('team'),
        file: h.newName('file'),
        wasLost: true,
      }),
  },
};

/** Takes one of the steps that one of a history's dashboards allows. */
export async function takeStep(history, backend) {
  const dashboard = history.dice.pick(history.dashboards);
  const name = history.dice.pick(
    Object.entries(STEPS).flatMap(([each, { when, weight }]) =>
      when(dashboard, history) ? Array(weight).fill(each) : [],
    ),
  );
  history.count(name);
  history.note(dashboard, name);
  const line = history.log.length - 1;
  const details = await STEPS[name].take(dashboard, history, backend);
  history.log[line] += details ? `: ${details}` : '';
}

/** Puts right whatever the steps have broken. */
export function mend(history) {
  for (const d of history.listed()) {
    Object.assign(d, REPAIRED);
    const dependsOn = d.dependsOn.filter(name =>
      listed(history.named.get(name)),
    );
    edit(d, history, { mistake: null, state: 'active', dependsOn });
    history.note(d, 'is put right');
  }
}
