import type { Evidence, Message, Read, Run } from '../Evidence';
import { judge } from './judge';

const A = 'resource:default/dashboard-0';
const JOB = 'resource:default/dashboard-1';
const MODEL = 'resource:shop/m0';
const at = (minute: number) => minute * 60_000;

function run(id: string, minute: number, more: Partial<Run> = {}): Run {
  return {
    id,
    dashboard: A,
    dashboardId: 1,
    outsideId: null,
    purpose: 'refresh',
    status: more.failure ? 'failed' : 'succeeded',
    trigger: more.slotAt === null ? 'retry' : 'scheduled',
    failure: null,
    slotAt: at(minute),
    queuedAt: at(minute),
    startedAt: at(minute),
    finishedAt: at(minute + 1),
    ...more,
  };
}

function query(minute: number, spoilt = false) {
  return { dashboard: A, at: at(minute + 0.5), edition: minute, spoilt };
}

/** Of the run that started at `edition` minutes. */
function read(
  runId: string,
  edition: number,
  asked: number,
  verdict: Read['verdict'],
): Read {
  return {
    dashboard: A,
    askedAt: at(asked),
    verdict,
    main: JSON.stringify({
      runId,
      refreshedAt: new Date(at(edition + 1)),
      totalRows: 2,
      rows: [1, 2].map(position => ({
        dashboard: 0,
        edition,
        position,
        total: 2,
      })),
    }),
    twin: { status: 200, text: `names\n0,${edition},1,2\n0,${edition},2,2\n` },
  };
}

function message(incident: string, type: string, minute: number): Message {
  return {
    id: `${incident}-${type}`,
    incident,
    type,
    dashboard: A,
    writtenAt: at(minute),
    text: '',
  };
}

/** A round in which every invariant was put to the test, and held. */
function soundRound(): Evidence {
  const runs = [
    run('1', 0),
    run('2', 10, { failure: 'lost', finishedAt: at(21) }),
    run('3', 25, { failure: 'connection_unreachable', slotAt: null }),
    run('4', 31, { slotAt: null }),
    run('5', 50),
    run('6', 60),
    run('7', 70),
  ];
  return {
    dashboards: [
      {
        ref: A,
        slots: [0, 10, 20, 30, 40, 50, 60, 70].map(at),
        period: at(10),
        fragileCheck: true,
      },
    ],
    runs,
    lastRuns: [
      ...runs,
      run('8', 80, { dashboard: JOB, outsideId: 'a', failure: 'external' }),
      run('9', 80, { dashboard: MODEL, outsideId: 'b' }),
    ],
    reports: [
      { dashboard: JOB, kind: 'pushed', id: 'a', status: 'failed' },
      { dashboard: MODEL, kind: 'discovered', id: 'b', status: 'succeeded' },
    ],
    resent: 1,
    sightings: [
      {
        dashboard: JOB,
        kind: 'pushed',
        after: 'a',
        isBroken: true,
        verdict: 'failing',
      },
      {
        dashboard: MODEL,
        kind: 'discovered',
        after: 'b',
        isBroken: false,
        verdict: 'up_to_date',
      },
      {
        dashboard: MODEL,
        kind: 'discovered',
        after: 'c',
        isBroken: true,
        verdict: 'upstream_problem',
      },
    ],
    upgrade: {
      at: at(11),
      runs: [
        run('1', 0),
        run('2', 10, { status: 'running', finishedAt: null }),
      ],
      openIncidents: ['x'],
      migrations: 3,
    },
    correction: {
      busy: [A],
      lastRun: 7,
      runs: [run('7', 1), run('10', 10)],
      seenAt: at(12),
    },
    sweeps: [at(0)],
    standIns: [{ runId: '5', since: at(40) }],
    queries: [
      query(0),
      query(22),
      query(31),
      query(50, true),
      query(60),
      query(70),
    ],
    reads: [
      read('1', 0, 20.9, 'up_to_date'),
      read('1', 0, 21, 'failing'),
      read('4', 31, 33, 'up_to_date'),
    ],
    messages: [
      message('x', 'alert', 26),
      message('x', 'recovery', 32),
      message('x', 'alert', 26),
      message('y', 'alert', 51),
      message('y', 'recovery', 61),
    ],
    openIncidents: [],
    planned: { 'scratch disk filled': 2 },
    struck: ['scratch disk filled', 'scratch disk filled'],
    felt: { 'scratch disk filled': 1, 'bucket failed': 0 },
    crashes: 0,
    secrets: { password: 'a/b' },
    texts: { 'log 0': 'Started', 'table runs': 'Could not sign in with ***' },
    idle: { processes: ['backend'], files: ['replica-0/scratch'] },
    stopped: { processes: [], files: [] },
  };
}

function problemsAfter(change: (evidence: Evidence) => unknown) {
  const evidence = soundRound();
  change(evidence);
  return judge(evidence).flatMap(({ problems }) => problems);
}

const edit = (from: string, to: string) => (e: Evidence) => {
  e.reads[0].main = e.reads[0].main.replaceAll(from, to);
};

describe('judge', () => {
  it('passes a sound round, and says what became of each slot', () => {
    expect(problemsAfter(() => {})).toEqual([]);
    expect(judge(soundRound())[2].counts).toMatchObject({
      'with a run': 5,
      'behind a run in flight': 1,
      'behind a retry': 1,
      'overtaken by a later slot': 1,
    });
  });

  it('fails every invariant of a round in which nothing happened', () => {
    const nothing = {
      dashboards: [],
      runs: [],
      queries: [],
      reads: [],
      messages: [],
      lastRuns: [],
      reports: [],
      sightings: [],
      struck: [],
      correction: { busy: [], lastRun: 0, runs: [], seenAt: 0 },
      texts: {},
    };
    const judgements = judge({
      ...soundRound(),
      ...nothing,
      idle: { processes: [], files: [] },
    });
    expect(judgements.filter(({ problems }) => !problems.length)).toEqual([]);
  });

  it.each<[string, (evidence: Evidence) => unknown, string]>([
    ['a fault that never struck', e => e.struck.pop(), '1 of 2'],
    [
      'a full disk that nothing noticed',
      e => (e.felt['scratch disk filled'] = 0),
      '0 errors from "scratch disk filled"',
    ],
    ['a crash', e => e.crashes++, 'ended by themselves'],
    [
      'two runs of a slot',
      e => (e.runs[6].slotAt = at(60)),
      'Run 7 has neither',
    ],
    [
      'a retry of a good run',
      e => (e.runs[6].trigger = 'retry'),
      'Run 7 has neither',
    ],
    ['runs that overlap', e => (e.runs[5].finishedAt = at(71)), 'while run 6'],
    [
      'a run executed twice',
      e => e.queries.push(query(70)),
      'no run accounts for',
    ],
    ['a run never executed', e => e.queries.pop(), 'Run 7 succeeded unseen'],
    ['a last slot without a run', e => e.runs.pop(), 'did not run at 01:10'],
    [
      'a slot overtaken with no record',
      e => e.standIns.pop(),
      'did not run at 00:40',
    ],
    [
      'a slot dropped while sweeps went on',
      e => e.sweeps.push(...[41, 42, 43, 44, 45, 46, 47].map(at)),
      'did not run at 00:40',
    ],
    [
      'a slot behind a retry that never came',
      e => (e.runs[3].trigger = 'api'),
      'did not run at 00:30',
    ],
    ['an open run', e => (e.runs[6].status = 'running'), 'Run 7 is running'],
    ['a reply cut short', edit(']}', ''), 'had no rows'],
    ['a missing row', edit('"total":2', '"total":3'), 'partial or mixed'],
    [
      'rows of two editions',
      edit('0,"position":2', '1,"position":2'),
      'partial or mixed',
    ],
    [
      "a failed run's data",
      edit('"runId":"1"', '"runId":"2"'),
      'not what a good run',
    ],
    [
      "another run's data",
      edit('"edition":0', '"edition":31'),
      'not what the source gave',
    ],
    [
      "another dashboard's data",
      edit('"dashboard":0', '"dashboard":1'),
      'not what the source gave',
    ],
    [
      'datasets of two editions',
      e => (e.reads[0].twin = e.reads[2].twin),
      'did not match',
    ],
    [
      'a dataset published alone',
      e => (e.reads[0].twin!.status = 404),
      'lacks its other',
    ],
    [
      'old data that is Up to date',
      e => (e.reads[1].verdict = 'up_to_date'),
      'was Up to date at 00:21',
    ],
    [
      'data past its grace that is Up to date',
      e => (e.dashboards[0].grace = at(1)),
      'was Up to date at 00:20',
    ],
    ['failed runs never announced', e => e.messages.splice(0, 3), 'from 00:26'],
    ['a failed check never announced', e => e.messages.splice(3), 'from 00:51'],
    [
      'a recovery called too soon',
      e => (e.messages[1].writtenAt = at(31)),
      'from 00:26',
    ],
    ['an alert never closed', e => e.messages.pop(), 'the peer got: alert'],
    [
      'a recovery ahead of its alert',
      e => e.messages.reverse(),
      'got: recovery, alert',
    ],
    [
      'an alert closed with no recovery',
      e => (e.messages[4].type = 'closed'),
      'got: alert, closed',
    ],
    ['an open incident', e => e.openIncidents.push('z'), 'z is still open'],
    [
      'a lost report',
      e => e.lastRuns.splice(7, 1),
      'a failed, and has no such run',
    ],
    [
      'a failure stored as a success',
      e => (e.lastRuns[7].status = 'succeeded'),
      'a failed, and has succeeded',
    ],
    [
      'a report stored twice',
      e => e.lastRuns.push(e.lastRuns[7]),
      'has failed,failed',
    ],
    [
      'a failed job that is green',
      e => (e.sightings[0].verdict = 'up_to_date'),
      'was up_to_date after a',
    ],
    [
      'green below a failed model',
      e => (e.sightings[2].verdict = 'up_to_date'),
      'was up_to_date after c',
    ],
    [
      'a repaired model that is Failing',
      e => (e.sightings[1].verdict = 'failing'),
      'was failing after b',
    ],
    ["a model's lost build", e => e.lastRuns.pop(), 'b succeeded, and has no'],
    [
      'a model with two histories',
      e => e.lastRuns.push(run('10', 90, { dashboard: MODEL, dashboardId: 2 })),
      'started afresh',
    ],
    [
      'an upgrade that migrated nothing',
      e => (e.upgrade!.migrations = 0),
      '0 migrations',
    ],
    [
      'a run changed by the upgrade',
      e => (e.runs[0].trigger = 'api'),
      'changed or lost run 1',
    ],
    [
      'a run in flight that the upgrade dropped',
      e => e.runs.splice(1, 1),
      'lost run 2, which',
    ],
    [
      'a schedule that waits for the wrong clock',
      e => e.correction!.runs.pop(),
      'No slot of',
    ],
    [
      'a run left in the future',
      e => e.correction!.runs.push(run('6', 60)),
      'run 6 still had',
    ],
    [
      'a secret in a log',
      e => (e.texts['log 0'] += 'a%2Fb'),
      'password in log 0',
    ],
    [
      'a secret in a binary column',
      e => (e.texts['table blobs'] = '\\x612f62'),
      'password in table blobs',
    ],
    [
      'a secret in an alert',
      e => (e.messages[0].text = 'a/b'),
      'password in an alert',
    ],
    [
      "a job's folder",
      e => e.idle.files.push('replica-0/scratch/job-1'),
      'idle replica kept',
    ],
    ['an orphan', e => e.stopped.processes.push('worker'), 'shutdown: worker'],
    [
      'a file',
      e => e.stopped.files.push('replica-0/x'),
      'shutdown: replica-0/x',
    ],
  ])('finds %s', (_, change, problem) => {
    expect(problemsAfter(change)).toContainEqual(
      expect.stringContaining(problem),
    );
  });
});
