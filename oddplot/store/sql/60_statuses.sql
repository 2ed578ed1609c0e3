-- Every response but those of observers who are `left_out`, with all that an export says of it.
-- Its status is a function of what is stored, so undoing an exclusion restores it. `turn` is its
-- place in its lineup's queue, which it joins on arrival or, if later, when its observer passes the
-- rules: so nothing displaces a counted one. A condition on `lineup_id` comes before the ranking.
create or replace view described_responses as
select experiment_id, pseudonym(observer_id) as observer, lineup, panels, data_panel, choice,
    response_ms / 1000::float as seconds, confidence, reason,
    case
        when exclusion is not null then 'excluded'
        when standing = 'pending' then case when lapsed then 'dropped_out' else 'pending' end
        when needed is null then role
        when turn <= needed then 'counted'
        else 'surplus'
    end as status,
    turn, exclusion, detected, cardinality(choice) as picks_made, role, data_key, trial, issued_at,
    received_at, date_part('epoch', received_at - issued_at) as server_seconds, reloads,
    consent_version, measurements, personal_answers, lineup_id, response_id, arm, observer_id
from (
    select l.experiment_id, l.id as lineup_id, l.name as lineup, l.panels, l.role, l.data_key,
        r.id as response_id, r.observer_id, r.choice, r.response_ms, r.confidence, r.reason,
        r.measurements, r.received_at, t.number as trial, t.issued_at, t.reloads, o.standing,
        o.lapsed, o.consent_version, o.personal_answers, o.arm, data_panel,
        case when data_panel <> '{}' then (r.choice && data_panel)::int end as detected,
        case
            when o.standing not in ('pending', 'passed') then o.standing
            when o.excluded_reason is not null then 'by_hand'
        end as exclusion,
        least(c.wanted, c.stopped_after) as needed,
        case when o.counts and in_time(r.received_at, o.passed_at, least(e.closed_at, c.retired_at))
        then row_number() over (
            partition by l.id order by not o.counts, greatest(r.received_at, o.passed_at), r.id
        ) end as turn
    from lineups l
    -- The left joins always match; as such, they are skipped by a query that does not use them.
    left join experiments e on e.id = l.experiment_id
    left join coverage c on c.lineup_id = l.id
    left join images i on (i.lineup_id, i.variant) = (l.id, 0)
    join responses r on r.lineup_id = l.id
    join observers o on o.id = r.observer_id and not o.left_out
    left join trials t on (t.lineup_id, t.observer_id) = (r.lineup_id, r.observer_id),
    lateral (
        select case when not l.fresh_nulls then i.data_panels else (
            select data_panels from trials join images using (lineup_id, variant)
            where (lineup_id, observer_id) = (r.lineup_id, r.observer_id)
        ) end as data_panel
    ) shown
) queued;
