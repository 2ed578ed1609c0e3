-- What the running totals should be, counted from the rows.
create or replace view true_coverage as
select l.experiment_id, l.id as lineup_id, counted.*
from lineups l
join experiments e on e.id = l.experiment_id
join coverage c on c.lineup_id = l.id
cross join lateral (
    select count(*) filter (
            where o.counts and in_time(r.received_at, o.passed_at, least(e.closed_at, c.retired_at))
        ) as eligible,
        count(*) filter (where o.holds or o.counts and r.id is not null) as held,
        count(r.id) filter (where not o.left_out) as received
    from trials t
    join observers o on o.id = t.observer_id
    left join responses r using (lineup_id, observer_id)
    where t.lineup_id = l.id
) counted;

create or replace view true_allocations as
select a.experiment_id, a.id, count(o.id) as held
from allocations a
left join observers o on (o.experiment_id, o.allocation_id) = (a.experiment_id, a.id) and o.holds
group by a.experiment_id, a.id;

-- Returns how many totals were wrong. Observers wait only while those are counted once more.
create or replace function reconcile(experiment text) returns int language plpgsql as $$
declare
    wrong_lineups bigint[] := array(
        select lineup_id from true_coverage t join coverage c using (lineup_id)
        where experiment_id = experiment
          and (c.eligible, c.held, c.received) <> (t.eligible, t.held, t.received)
    );
    wrong_rows bigint[] := array(
        select id from true_allocations t join allocations a using (id)
        where t.experiment_id = experiment and a.held <> t.held
    );
begin
    if wrong_lineups || wrong_rows <> '{}' then
        perform lock_experiment(experiment);
        update coverage c
        set eligible = t.eligible, held = t.held, received = t.received, revision = revision + 1
        from true_coverage t where t.lineup_id = any (wrong_lineups) and t.lineup_id = c.lineup_id;
        update allocations a set held = t.held
        from true_allocations t where t.id = any (wrong_rows) and t.id = a.id;
        perform enqueue(id, 'analysis') from experiments where id = experiment;
    end if;
    return cardinality(wrong_lineups || wrong_rows);
end $$;
