import { TROUBLE } from './verdict';

/** The rules of `verdict.ts` as SQL over `status`, to count, filter and sort by. */
export interface VerdictSql {
  /** Joins the dashboards that upstream trouble reaches. The others need it. */
  join: string;
  /** Whether upstream trouble reaches it now. */
  affected: string;
  lapsed: string;
  verdict: string;
  needsAttention: string;
  /** 0 for the most urgent trouble, and the highest number for none. */
  urgency: string;
}

export function verdictSql(now: number): VerdictSql {
  // Written in, since it recurs in expressions that are put together as text.
  const time = Math.floor(now);
  const trouble = `(case
    when status.invalid then 'invalid'
    when status.failures > 0 or status.switched_off then 'failing'
    when status.check_failed_at <= ${time} then 'check_failed'
    when status.unknown_at <= ${time} then 'unknown'
    when status.stale_at <= ${time} then 'stale'
    else 'none'
  end)`;
  const lapsed = `coalesce(status.lapses_at <= ${time}, false)`;
  const halted = `(status.state <> 'active' or ${lapsed})`;
  const raisesAlarm = `(case status.state
    when 'active' then case ${trouble}
      when 'none' then false when 'stale' then not ${lapsed}
      when 'unknown' then not ${lapsed} else true end
    when 'paused' then ${trouble} = 'check_failed'
    else false
  end)`;

  // Trouble spreads from its causes, so this costs in proportion to its reach.
  // Having read from a broken upstream counts only beyond one's own cycle.
  const join = `left join (
    with recursive reach(dashboard_id, silent, counts) as (
      select
        dependencies.dashboard_id,
        ${halted} and not ${raisesAlarm},
        ${trouble} <> 'none' or not dependencies.cyclic
      from dependencies
      join status on status.dashboard_id = dependencies.upstream_id
      where ${trouble} <> 'none' or status.read_while_broken
      union
      select dependencies.dashboard_id, reach.silent, reach.counts or not dependencies.cyclic
      from reach
      join dependencies on dependencies.upstream_id = reach.dashboard_id
    )
    select dashboard_id as affected_id, count(*) filter (where silent) as silent_causes
    from reach where counts group by dashboard_id
  ) as upstream on upstream.affected_id = status.dashboard_id`;

  const affected = '(upstream.affected_id is not null)';
  const upstreamProblem = `(${affected} or status.read_while_broken)`;
  const verdict = `(case
    when status.invalid then 'invalid'
    when status.failures > 0 or status.switched_off then 'failing'
    when status.state = 'archived' then 'archived'
    when status.check_failed_at <= ${time} then 'check_failed'
    when status.state = 'paused' then 'paused'
    when ${lapsed} then 'plan_lapsed'
    when status.unknown_at <= ${time} then 'unknown'
    when not status.scheduled and not ${upstreamProblem} then 'not_scheduled'
    when status.stale_at <= ${time} then 'stale'
    when status.last_success_at is null then 'awaiting_first_run'
    when ${upstreamProblem} then 'upstream_problem'
    else 'up_to_date'
  end)`;
  const ranks = TROUBLE.map((name, rank) => `when '${name}' then ${rank}`);

  return {
    join,
    affected,
    lapsed,
    verdict,
    needsAttention: `(${raisesAlarm} or (not ${halted} and coalesce(upstream.silent_causes, 0) > 0))`,
    urgency: `(case ${verdict} ${ranks.join(' ')} else ${TROUBLE.length} end)`,
  };
}
