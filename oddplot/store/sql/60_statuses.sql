-- Every response but previews, with its status. It is a function of what is stored, so undoing an
-- exclusion restores it. `turn` is a response's place in its lineup's queue, which it joins on
-- arrival or, if later, when its observer passes the rules: so nothing displaces a counted one.
create or replace view ranked_responses as
select queued.*,
    case
        when standing not in ('pending', 'passed') or excluded_reason is not null then 'excluded'
        when standing = 'pending' then case when lapsed then 'dropped_out' else 'pending' end
        when needed is null then role
        when turn <= needed then 'counted'
        else 'surplus'
    end as status
from (
    select l.experiment_id, r.*, l.role, o.standing, o.excluded_reason, o.lapsed,
        least(c.wanted, c.stopped_after) as needed,
        case when o.counts and coalesce(greatest(r.received_at, o.passed_at) <= e.closed_at, true)
        then row_number() over (
            partition by l.experiment_id, r.lineup_id
            order by not o.counts, greatest(r.received_at, o.passed_at), r.id
        ) end as turn
    from responses r
    join lineups l on l.id = r.lineup_id
    join coverage c on c.lineup_id = r.lineup_id
    join experiments e on e.id = l.experiment_id
    join observers o on o.id = r.observer_id
    where not o.preview
) queued;
