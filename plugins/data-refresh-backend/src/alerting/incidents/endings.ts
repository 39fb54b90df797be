import { pick, unionBy, uniqBy, upperFirst } from 'lodash';
import { hashOf } from '../../platform/hashOf';
import {
  isDeclared,
  isMonitor,
  type CheckRecord,
} from '../../refresh/checks/CheckRecord';
import { stateOf } from '../../refresh/checks/checkState';
import { isLapsed } from '../../verdict/status/deadlines';
import { EXPLAINED } from '../../verdict/status/sentences';
import type { Status } from '../../verdict/status/Status';
import { isHalted, troubleOf, verdictOf } from '../../verdict/status/verdict';
import { nameCheck } from './checkWords';
import type { Baseline, Ending, IncidentState } from './records';
import type { Concern, Situation } from './troubles';

const MOST_SENTENCES = 5;

function ruleOf({ definition }: CheckRecord): string {
  return hashOf(
    pick(definition, 'rule', 'dataset', 'source', 'table', 'where'),
  );
}

function presentOf({ dashboard, status }: Situation): Omit<Baseline, 'kind'> {
  return {
    ...pick(status, 'servedRunId', 'lastSuccessAt', 'lastGoodRunId'),
    target: hashOf([dashboard.source, dashboard.target]),
    schedule: hashOf([status.schedule, status.grace]),
  };
}

/** An incident's baselines, moved up for the trouble that still stands. */
export function updateBaselines(
  before: Baseline[],
  { troubles, badChecks }: Concern,
  situation: Situation,
): Baseline[] {
  const present = presentOf(situation);
  // The first rule is kept, since a result can be older than an edit.
  const rules = new Map(before.map(({ check, rule }) => [check, rule]));
  const standing: Baseline[] = [
    ...troubles.flatMap(({ kind }) =>
      kind === 'check' ? [] : { ...present, kind },
    ),
    ...badChecks.map(check => ({
      ...present,
      kind: 'check' as const,
      check: check.name,
      rule: rules.get(check.name) ?? ruleOf(check),
    })),
  ];
  return unionBy(standing, before, ({ kind, check }) => `${kind}:${check}`);
}

function hasRefreshed(status: Status, since: Baseline): boolean {
  // A run of the failed part alone mends a refresh elsewhere, though older data stays as old.
  if (since.kind === 'failing' && status.kind !== 'queried') {
    return (
      status.lastGoodRunId !== (since.lastGoodRunId ?? since.servedRunId) &&
      status.lastGoodRunId !== null
    );
  }
  return (
    status.lastSuccessAt !== null &&
    (status.servedRunId !== since.servedRunId ||
      status.lastSuccessAt > (since.lastSuccessAt ?? -Infinity))
  );
}

function haltOf(status: Status, now: number): string | undefined {
  if (status.state !== 'active') {
    return `it is ${status.state}`;
  }
  return isLapsed(status, now) ? 'its plan has lapsed' : undefined;
}

function haltedEnding(status: Status, now: number): Ending {
  const halt = haltOf(status, now);
  return {
    headline: `${halt}, so it no longer alerts`,
    text: `This alert ends because ${halt}. The trouble was not seen to end.`,
  };
}

/** What became of a check, unless it has passed as it was. */
function fateOfCheck(
  { check: name, rule }: Baseline,
  check: CheckRecord | undefined,
  ownIncident: boolean,
  status: Status,
  now: number,
): Ending | undefined {
  const named = check ? nameCheck(check) : `check "${name}"`;
  // A tool's name, such as dbt, keeps its case.
  const subject = named.replace(/^(check|the) /, upperFirst);
  const fate = (
    what: string,
    rest = 'It has not passed since it failed.',
  ): Ending => ({
    headline: `${named} ${what}`,
    text: `${subject} ${what}. ${rest}`,
  });
  if (!check) {
    return fate('was removed');
  }
  if (check.result?.markedNormal) {
    return fate('was marked as normal', 'An owner has accepted what it found.');
  }
  // A monitor that only warns is back inside its wide band.
  const onlyWarns = isMonitor(check.definition) && check.severity === 'warn';
  if (stateOf(check, status, now) === 'passed' || onlyWarns) {
    return rule && rule !== ruleOf(check)
      ? fate('was changed', 'It passes in its new form.')
      : undefined;
  }
  if (ownIncident !== !!check.definition.alerts?.to) {
    return fate(
      ownIncident
        ? 'no longer has a route of its own'
        : 'now alerts a route of its own',
    );
  }
  if (!ownIncident && check.severity === 'warn') {
    return fate('was lowered to a warning');
  }
  return isHalted(status, now)
    ? haltedEnding(status, now)
    : fate('has no result');
}

/** Why a trouble no longer counts, though no refresh has succeeded since. */
function fateWithoutRefresh(
  { kind, schedule }: Baseline,
  situation: Situation,
  now: number,
): Ending {
  const { status, upstream } = situation;
  const fate = (headline: string, text: string): Ending => ({
    headline,
    text: `${text} No refresh has succeeded since.`,
  });
  if (kind === 'invalid' && !status.invalid) {
    return fate(
      'the definition is valid again',
      'Its definition is valid again.',
    );
  }
  if (isHalted(status, now)) {
    return haltedEnding(status, now);
  }
  if (kind === 'failing' && status.failureExplained) {
    return fate('it now fails only because of dbt', EXPLAINED);
  }
  switch (kind) {
    case 'unknown':
      return fate('its status is known again', 'Its tool answers again.');
    case 'no_schedule':
      return fate(
        'its status is known again',
        'Its schedule is no longer in doubt.',
      );
    case 'switched_off':
      return status.watch?.followsTool
        ? fate(
            'its schedule is switched on',
            'Its tool has switched its schedule on again.',
          )
        : fate(
            'its schedule was changed',
            "It now has a schedule of its own, in place of its tool's.",
          );
    case 'upstream':
      return upstream === 'healthy'
        ? fate(
            'no upstream is in trouble',
            'Nothing that it now depends on is in trouble.',
          )
        : fate(
            'an upstream problem remains',
            'An upstream problem remains, but it no longer alerts from here.',
          );
    case 'stale':
      if (status.schedule === 'manual') {
        return fate(
          'it no longer has a schedule',
          'It no longer has a schedule, so it does not count as stale.',
        );
      }
      return schedule && schedule !== presentOf(situation).schedule
        ? fate(
            'its schedule was loosened',
            'Its schedule or grace now allows older data.',
          )
        : fate(
            'no longer counted as stale',
            'Its deadline has moved, so it does not count as stale.',
          );
    default:
      return fate(
        'its failure no longer counts',
        'What failed no longer exists, or its tool has withdrawn the failure.',
      );
  }
}

/** Each reason, other than good data, that an incident's troubles no longer count. */
function fatesOf(
  incident: IncidentState,
  situation: Situation,
  now: number,
): Ending[] {
  const { status } = situation;
  const { target } = presentOf(situation);
  // Another tool's runs are imported, so they are no answer to the trouble of an earlier target.
  const movedAway = (baseline: Baseline): boolean =>
    baseline.kind !== 'invalid' &&
    !status.invalid &&
    (baseline.target ?? target) !== target &&
    !(status.kind === 'queried' && hasRefreshed(status, baseline));
  if (incident.baselines.some(movedAway)) {
    return [
      {
        headline: 'its source or target was changed',
        text: 'It now follows another source or target. The earlier one was not seen to recover.',
      },
    ];
  }

  const checks = new Map(situation.checks.map(check => [check.name, check]));
  const declared = situation.checks.filter(check =>
    isDeclared(check.definition),
  );
  return incident.baselines.flatMap(baseline => {
    if (baseline.kind === 'check') {
      // Renaming a check ends the check's own incident. The dashboard's incident finds the check again by its rule.
      // The tests that another tool reports have no rule to tell them apart by.
      const renamed = (each: CheckRecord): boolean =>
        incident.check === null && ruleOf(each) === baseline.rule;
      const fate = fateOfCheck(
        baseline,
        checks.get(baseline.check!) ?? declared.find(renamed),
        incident.check !== null,
        status,
        now,
      );
      return fate ?? [];
    }
    return hasRefreshed(status, baseline)
      ? []
      : fateWithoutRefresh(baseline, situation, now);
  });
}

/** What keeps a dashboard from being trusted, once an incident's own trouble is over. */
function remainderOf(
  { status, upstream }: Situation,
  now: number,
): string | undefined {
  const verdict = verdictOf(status, upstream, now);
  if (isHalted(status, now)) {
    return haltOf(status, now);
  }
  if (troubleOf(status, now)) {
    return 'other trouble remains';
  }
  return verdict === 'upstream_problem' || upstream !== 'healthy'
    ? 'an upstream problem remains'
    : undefined;
}

/**
 * How an incident ends that has no trouble left. It is a recovery only if each
 * of its troubles was followed by a good refresh or a passing result, and
 * nothing is wrong now.
 */
export function endingOf(
  incident: IncidentState,
  situation: Situation,
  now: number,
): Ending {
  const { check, explanation } = incident;
  const fates = explanation
    ? [explanation]
    : uniqBy(fatesOf(incident, situation, now), 'text');
  if (fates.length > 0) {
    const more = fates.length - MOST_SENTENCES;
    return {
      headline:
        fates[0].headline +
        (fates.length > 1 ? `, and ${fates.length - 1} more` : ''),
      text: [
        ...fates.slice(0, MOST_SENTENCES).map(fate => fate.text),
        ...(more > 0 ? [`And ${more} more.`] : []),
      ].join(' '),
    };
  }

  const remainder = remainderOf(situation, now);
  const over = check ? `check "${check}" passes again` : 'this trouble is over';
  if (remainder) {
    const headline = `${over}, but ${remainder}`;
    return { headline, text: `${upperFirst(headline)}.` };
  }
  return check
    ? { headline: over, text: `${upperFirst(over)}.`, recovered: true }
    : { headline: 'recovered', text: 'It has recovered.', recovered: true };
}
