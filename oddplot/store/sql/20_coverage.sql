create or replace function lock_experiment(experiment text) returns void language sql as $$
    select pg_advisory_xact_lock(1, hashtext(experiment))
$$;

-- A response joins its lineup's queue on arrival or, if later, when its observer passes the rules.
-- Once the experiment has closed or the lineup has been retired, it is too late.
create or replace function in_time(received_at timestamptz, passed_at timestamptz,
                                   closed_at timestamptz) returns boolean language sql immutable as $$
    select received_at is not null and coalesce(greatest(received_at, passed_at) <= closed_at, true)
$$;

-- Passing, failing, exclusion, dropping out and the undoing of any of them come down to a change
-- in `counts` or `holds`. This carries the change to the lineups that the observer was given.
create or replace function rebook_observer() returns trigger language plpgsql as $$
declare
    affects_results boolean := (new.counts, new.standing) <> (old.counts, old.standing);
    closed timestamptz := (select closed_at from experiments where id = new.experiment_id);
begin
    update coverage c
    set eligible = c.eligible
            + (new.counts and in_time(t.received_at, new.passed_at, least(closed, retired_at)))::int
            - (old.counts and in_time(t.received_at, old.passed_at, least(closed, retired_at)))::int,
        held = c.held + (new.holds or t.answered and new.counts)::int
                      - (old.holds or t.answered and old.counts)::int,
        received = c.received + t.answered::int * (old.left_out::int - new.left_out::int),
        revision = c.revision + (t.answered and affects_results)::int
    from (
        select lineup_id, r.id is not null as answered, r.received_at
        from trials left join responses r using (lineup_id, observer_id)
        where observer_id = new.id
    ) t
    where c.lineup_id = t.lineup_id;

    update allocations set held = held + new.holds::int - old.holds::int
    where id = new.allocation_id;

    if affects_results then
        perform enqueue(new.experiment_id, 'analysis');
    end if;
    return null;
end $$;

create or replace trigger rebook_observer after update on observers for each row
when ((old.counts, old.holds, old.standing) <> (new.counts, new.holds, new.standing))
execute function rebook_observer();

-- Reopen the places of observers who have gone quiet. One experiment a call, so that a caller
-- holds one lock at a time. Returns whether there were any.
create or replace function lapse_idle_observers() returns boolean language plpgsql as $$
declare
    experiment text := (select experiment_id from idle_observers limit 1);
begin
    if experiment is not null then
        perform lock_experiment(experiment);
        update observers set lapsed = true
        where id = any (array(select id from idle_observers where experiment_id = experiment));
    end if;
    return experiment is not null;
end $$;

create or replace view idle_observers as
select o.id, o.experiment_id
from observers o
join experiments e on e.id = o.experiment_id
where o.outcome is null and not o.lapsed
  and greatest(o.resumed_at, (select max(issued_at) from trials where observer_id = o.id))
      < now() - (e.study ->> 'idle_minutes')::float * interval '1 minute';

-- An experiment's state, or `complete` if it is open and no lineup on show needs evaluations.
create or replace function phase(experiment text) returns text language sql stable as $$
    select case when state = 'open' and not exists (
        select from lineups l join coverage c on c.lineup_id = l.id
        where l.experiment_id = experiment and needy and drawn > 0
    ) then 'complete' else state end
    from experiments where id = experiment
$$;
