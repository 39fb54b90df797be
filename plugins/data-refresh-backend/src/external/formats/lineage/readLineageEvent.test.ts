import { InputError } from '@backstage/errors';
import { readLineageEvent } from './readLineageEvent';

const TIME = Date.parse('2025-03-01T07:15:00.123Z');

function event(rest = {}) {
  return {
    eventType: 'COMPLETE',
    eventTime: '2025-03-01T07:15:00.123Z',
    run: { runId: 'first' },
    job: { namespace: 'etl', name: 'orders' },
    ...rest,
  };
}

const read = (rest = {}) => readLineageEvent(event(rest))[0].report;
const withFacets = (facets: object) => ({ run: { runId: 'first', facets } });
const output = (name: string, outputStatistics?: object, namespace = 'db') => ({
  namespace,
  name,
  outputFacets: { outputStatistics },
});
const asserting = (...assertions: object[]) => ({
  dataQualityAssertions: { assertions },
});
const input = (...assertions: object[]) => ({
  namespace: 'db',
  name: 'orders',
  inputFacets: asserting(...assertions),
});

describe('a run event', () => {
  it.each([
    ['START', { status: 'running', startedAt: TIME }],
    ['RUNNING', { status: 'running' }],
    ['COMPLETE', { status: 'succeeded', finishedAt: TIME }],
    ['FAIL', { status: 'failed', finishedAt: TIME }],
    ['fail', { status: 'failed', finishedAt: TIME }],
    ['ABORT', { status: 'cancelled', finishedAt: TIME }],
  ])('of type %s says only what it knows', (eventType, run) => {
    expect(read({ eventType, outputs: [output('orders')] }).run).toStrictEqual({
      id: 'first',
      ...run,
      ...(eventType !== 'RUNNING' && { statusAt: TIME }),
      streams: [{ name: 'orders', state: run.status }],
    });
  });

  it.each(['OTHER', null, undefined])(
    'of type %s gives its checks and no run',
    eventType => {
      expect(
        read({
          eventType,
          inputs: [input({ assertion: 'unique', success: false })],
        }),
      ).toEqual({
        at: TIME,
        checks: [expect.objectContaining({ state: 'failed' })],
        note: expect.stringContaining('does not change a run'),
      });
    },
  );

  it.each([
    '2025-03-01T07:15:00.123456789Z',
    '2025-03-01T07:15:00.123456',
    '2025-03-01T09:15:00.123+02:00',
    '2025-03-01 07:15:00.123+00:00',
  ])('may be timed %s', eventTime => {
    expect(read({ eventTime })?.at).toBe(TIME);
  });

  it('may have nulls for what is optional', () => {
    const facets = {
      errorMessage: null,
      nominalTime: { nominalEndTime: null },
    };
    expect(
      read({ inputs: null, outputs: null, ...withFacets(facets) })?.run?.status,
    ).toBe('succeeded');
  });

  it("is its own job's run, and a child of its parent's", () => {
    const parent = {
      run: { runId: 'outer' },
      job: { namespace: 'dags', name: 'all' },
    };
    expect(readLineageEvent(event(withFacets({ parent })))).toMatchObject([
      {
        job: { namespace: 'etl', name: 'orders' },
        report: { run: { id: 'first' } },
      },
      {
        job: parent.job,
        report: {
          run: {
            id: 'outer',
            status: 'running',
            child: { name: 'orders', state: 'succeeded' },
          },
        },
      },
    ]);
  });

  it('gives the error without its stack trace', () => {
    const errorMessage = { message: 'No table', stackTrace: 'at main' };
    expect(
      read({ eventType: 'FAIL', ...withFacets({ errorMessage }) })?.run
        ?.message,
    ).toBe('No table');
  });
});

describe('outputs', () => {
  it('have a count only where one was sent', () => {
    const run = read({
      outputs: [
        output('a', { rowCount: 7, size: 100 }),
        output('b', { size: 20 }),
        output('c', { rowCount: 0 }),
        output('d', { rowCount: -1 }),
        { name: 'e', facets: { outputStatistics: { rowCount: 2 } } },
      ],
    })?.run;
    expect(run?.streams?.map(stream => stream.rows)).toEqual([
      7,
      undefined,
      0,
      undefined,
      2,
    ]);
    expect(run?.bytes).toBe(120);
  });

  it('count once when listed again', () => {
    const counted = output('a', { rowCount: 7, size: 100 });
    expect(
      read({ outputs: [counted, counted, output('a')] })?.run,
    ).toMatchObject({
      bytes: 100,
      streams: [{ name: 'a', rows: 7 }],
    });
  });

  it('stay apart across namespaces, without showing an address', () => {
    const outputs = ['postgres://east', 'postgres://west'].map(namespace =>
      output('a', {}, namespace),
    );
    const names = read({ outputs })?.run?.streams?.map(stream => stream.name);
    expect(new Set(names).size).toBe(2);
    expect(names?.join()).not.toContain('postgres');
  });
});

describe('assertions', () => {
  const unique = { assertion: 'unique', column: 'id' };

  it.each([
    [{ success: true }, 'passed', 'error'],
    [{ success: false }, 'failed', 'error'],
    [{ success: false, severity: 'WARN' }, 'failed', 'warn'],
    [{ success: false, severity: 'critical' }, 'failed', 'error'],
    [{ success: null }, 'error', 'error'],
  ])('reads %j as %s, of severity %s', (result, state, severity) => {
    expect(read({ inputs: [input({ ...unique, ...result })] })).toMatchObject({
      run: { status: 'succeeded' },
      checks: [{ name: 'OpenLineage: unique on orders.id', state, severity }],
    });
  });

  it('count once when sent in two places', () => {
    const assertion = { ...unique, success: true };
    expect(
      read({ inputs: [{ ...input(assertion), facets: asserting(assertion) }] })
        ?.checks,
    ).toHaveLength(1);
  });

  it("never let a pass hide its namesake's failure", () => {
    const results = [true, false, true].map(success => ({
      ...unique,
      success,
    }));
    expect(read({ inputs: [input(...results)] })?.checks).toMatchObject([
      { state: 'failed' },
    ]);
  });

  it('are read on outputs, with their values kept out of the message', () => {
    const facets = asserting({
      assertion: 'sql',
      name: 'adds_up',
      success: false,
      expected: '10',
      actual: 9,
    });
    expect(read({ outputs: [{ name: 'orders', facets }] })?.checks).toEqual([
      {
        name: 'OpenLineage: adds_up on orders',
        groups: expect.any(Array),
        state: 'failed',
        severity: 'error',
        message: 'The assertion failed.',
        detail: 'Expected: 10\nActual: 9',
      },
    ]);
  });

  it.each([
    ['pass', 'passed'],
    ['fail', 'failed'],
    ['skip', 'error'],
    ['flaky', 'error'],
  ])("include a run's test of status %s, as %s", (status, state) => {
    expect(
      read(withFacets({ test: { tests: [{ name: 'adds_up', status }] } }))
        ?.checks,
    ).toMatchObject([{ name: 'OpenLineage: adds_up', state }]);
  });
});

describe('other bodies', () => {
  it.each(['job', 'dataset'])('a %s event is ignored', key => {
    expect(
      readLineageEvent({
        eventTime: '2025-03-01T07:15:00Z',
        [key]: { namespace: 'etl', name: 'orders' },
      }),
    ).toEqual([]);
  });

  it.each([
    ['body', [event()]],
    ['run', {}],
    ['run.runId', event({ run: {} })],
    ['job.name', event({ job: { namespace: 'etl' } })],
    ['eventTime', event({ eventTime: 'yesterday' })],
    ['eventType', event({ eventType: 'DONE' })],
    ['outputs[1].name', event({ outputs: [output('a'), {}] })],
    [
      'inputs[0].inputFacets.dataQualityAssertions.assertions[0].success',
      event({ inputs: [input({ assertion: 'unique', success: 'false' })] }),
    ],
  ])('a malformed one is refused, naming %s', (field, body) => {
    expect(() => readLineageEvent(body)).toThrow(InputError);
    expect(() => readLineageEvent(body)).toThrow(`${field}: `);
  });
});
