-- For each lineup, the turn that its first response from an observer excluded by hand would have
-- had. If the lineup needed that many evaluations, the exclusion has amended its result.
create or replace view hand_exclusions as
select experiment_id, lineup_id,
    1 + (
        select count(*) from responses r join observers o on o.id = r.observer_id
        where r.lineup_id = first.lineup_id and o.counts
          and (greatest(r.received_at, o.passed_at), r.id) < (first.queued_at, first.id)
    ) as turn
from (
    select distinct on (o.experiment_id, r.lineup_id)
        o.experiment_id, r.lineup_id, greatest(r.received_at, o.passed_at) as queued_at, r.id
    from observers o
    join experiments e on e.id = o.experiment_id
    join trials t on t.observer_id = o.id
    join responses r using (lineup_id, observer_id)
    join coverage c using (lineup_id)
    where not o.counts and o.standing = 'passed' and not o.preview
      and in_time(r.received_at, o.passed_at, least(e.closed_at, c.retired_at))
    order by o.experiment_id, r.lineup_id, queued_at, r.id
) first;
