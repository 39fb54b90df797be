import { pick } from 'lodash';
import { dashboardEntity } from '../entities';
import { formatTime, SCHEDULES } from './calendar';
import { Dice } from './Dice';

/** How a dashboard refreshes: in the backend, or by a job that reports in some format. */
export const KINDS = ['executed', 'dbt', 'report', 'ping', 'lineage'];

export const MODELS = ['orders', 'customers'];
export const SNAPSHOT = 'customer_history';

function targetOf({ kind, name, namesModels }) {
  if (kind === 'lineage') {
    return { namespace: 'etl', job: name };
  }
  return kind === 'dbt' && namesModels ? { models: MODELS } : undefined;
}

/**
 * A small world of up to three dashboards, with their teams, data and jobs, and
 * the log of what happens in it. Its names are its own, so many share a backend.
 */
export class History {
  /** The dashboards in use, upstream ones first. */
  dashboards = [];
  /** The latest dashboard to have had each name, even if it has left the catalog. */
  named = new Map();
  /** The alerts that no message has ended yet, by recipient and key. */
  alerts = new Map();
  log = [];
  violation;
  readonly dice;
  private ids = 0;

  constructor(
    readonly seed,
    readonly clock,
    private readonly tally,
  ) {
    const dice = (this.dice = new Dice(seed));
    const owner = this.newName('team');
    for (let left = dice.pick([1, 1, 2, 2, 2, 3]); left > 0; left--) {
      const above = this.dashboards.map(({ name }) => name);
      const dependsOn = above.filter(() => dice.chance(0.7));
      const dashboard = this.declare({
        name: this.newName('d'),
        kind: dice.pick([...KINDS, 'executed', 'executed', 'dbt']),
        owner: dice.chance(0.7) ? owner : this.newName('team'),
        dependsOn,
        schedule: this.pickSchedule(dependsOn),
        grace: dice.chance(0.25),
        namesModels: dice.chance(0.4),
        check: dice.pick([undefined, { blocking: false }, { blocking: true }]),
        state: 'active',
        file: this.newName('file'),
        query: 1,
        tests: MODELS.map(model => this.newTest(model)),
        oldTests: [],
        broken: [],
      });
      this.dashboards.push(dashboard);
    }
  }

  /** Adds a dashboard that the backend knows nothing of yet. */
  declare(facts) {
    const { now } = this.clock;
    const dashboard = {
      ...facts,
      check: facts.kind === 'executed' ? facts.check : undefined,
      declaredAt: now,
      editedAt: now,
      ranAt: -Infinity,
      /** What its runs and tests gave, of those that the backend has been shown. */
      results: [],
      /** The runs of its job, whether or not their reports have been sent. */
      runs: [],
      keys: {},
      mistake: undefined,
      goneAt: undefined,
      mutedUntil: undefined,
      /** The maintenance windows that were planned for it, and not ended early. */
      windows: [],
      alarmingSince: undefined,
      verdict: undefined,
      outlasts: undefined,
      /** How its time is to count in each wait between two rounds, by the wait's start. */
      spans: new Map(),
    };
    this.named.set(dashboard.name, dashboard);
    const terms = {
      ...pick(
        dashboard,
        'kind',
        'owner',
        'schedule',
        'grace',
        'dependsOn',
        'check',
      ),
      target: targetOf(dashboard),
    };
    this.note(dashboard, `is declared: ${JSON.stringify(terms)}`);
    return dashboard;
  }

  pickSchedule(dependsOn) {
    return dependsOn.length > 0 && this.dice.chance(0.35)
      ? 'after upstream'
      : this.dice.pick(Object.keys(SCHEDULES).slice(0, -1));
  }

  newName = prefix => `${prefix}-${this.seed}-${++this.ids}`;

  newTest = model => `not_null_${model}_id.${++this.ids}`;

  upstreamsOf = ({ dependsOn }) => dependsOn.map(name => this.named.get(name));

  listed = () => this.dashboards.filter(({ goneAt }) => !goneAt);

  entities = () => this.listed().map(entityOf);

  note({ name }, text) {
    if (!this.violation) {
      this.log.push(`${formatTime(this.clock.now)} ${name} ${text}`);
    }
  }

  /** Counts a kind of step, or a use of a property, so that none can go untried. */
  count(what) {
    this.tally[what] = (this.tally[what] ?? 0) + 1;
  }

  /** Keeps the first violation of a property, which ends the history. */
  hold(property, holds, dashboard, text) {
    this.count(property);
    if (!holds) {
      this.note(dashboard, `BREAKS "${property}": ${text}`);
      this.violation ??= `${property}: ${text}`;
    }
  }
}

function entityOf(dashboard) {
  const { name, kind, owner, file, dependsOn, check, mistake } = dashboard;
  const checks = !check
    ? undefined
    : {
        name: 'no-negative-amounts',
        dataset: 'main',
        sql: 'select * from main where amount < 0',
        ...check,
      };
  const sql = `select ${dashboard.query} as version, * from "${name}"`;
  const entity = dashboardEntity(
    name,
    {},
    {
      owner,
      dependsOn,
      location: `url:https://git.example.com/acme/analytics/${file}.yaml`,
    },
  );
  entity.spec.refresh = {
    ...(kind === 'executed'
      ? { source: 'files', datasets: [{ name: 'main', sql }], checks }
      : { source: 'push', target: targetOf(dashboard) }),
    [mistake === 'misspelt' ? 'shedule' : 'schedule']:
      SCHEDULES[dashboard.schedule].yaml,
    grace: dashboard.grace ? '1h' : undefined,
    state: dashboard.state,
  };
  if (mistake === 'misplaced') {
    entity.spec.alerts = { to: 'owner' };
  }
  return JSON.parse(JSON.stringify(entity));
}
