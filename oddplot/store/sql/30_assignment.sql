-- Which lineup an observer sees next. Callers hold the experiment's lock.

create or replace function times_seen(levels text[], seen_levels text[]) returns int
language plpgsql immutable as $$
declare
    level text;
    times int := 0;
begin
    foreach level in array levels loop
        times := times + coalesce(cardinality(array_positions(seen_levels, level)), 0);
    end loop;
    return times;
end $$;

-- The least-covered lineup that still needs evaluations, among the factor levels that the
-- observer has seen least. `seen` holds the lineups they have had or are due to have.
create or replace function least_covered_lineup(experiment text, seen bigint[])
returns bigint language plpgsql stable as $$
declare
    seen_keys text[];
    seen_levels text[];
begin
    select coalesce(array_agg(seen_as), '{}'), array_agg(level) into seen_keys, seen_levels
    from coverage
    left join unnest((select levels from strata where id = stratum_id)) level on true
    where lineup_id = any (seen);

    return (
        select best.lineup_id
        from strata s
        cross join lateral (
            select lineup_id, held, shuffle from coverage
            where stratum_id = s.id and needy and ready and seen_as <> all (seen_keys)
            order by held, shuffle limit 1
        ) best
        where s.experiment_id = experiment
        order by times_seen(s.levels, seen_levels), best.held, best.shuffle
        limit 1
    );
end $$;

-- Whether a lineup that needs evaluations is only waiting for its image.
create or replace function awaiting_images(experiment text) returns boolean language sql stable as $$
    select exists (
        select from jobs j
        join lineups l on (l.experiment_id, l.render_batch) = (j.experiment_id, j.part)
        join coverage c on c.lineup_id = l.id
        where j.experiment_id = experiment and j.kind = 'render' and j.failed_at is null
          and c.needy and not c.ready
    )
$$;

-- Give the observer a trial of this lineup. Null if its image is not drawn yet.
create or replace function hand_out(who observers, lineup bigint, at_slot int, at_number int)
returns trials language plpgsql as $$
declare
    booked coverage;
    trial trials;
begin
    update coverage
    set held = held + who.holds::int, spent = spent + (not who.preview)::int, shuffle = random()
    where lineup_id = lineup and ready
    returning * into booked;
    if not found then
        return null;
    end if;

    -- Keep K unused images in hand, drawing K more at a time.
    if booked.drawn - booked.spent < booked.wanted then
        update lineups set images_wanted = booked.drawn + booked.wanted
        where id = lineup and images_wanted <= booked.drawn;
        perform enqueue(experiment_id, 'render', render_batch) from lineups where id = lineup;
    end if;

    insert into trials (lineup_id, observer_id, variant, slot, number)
    values (lineup, who.id, greatest(booked.spent - 1, 0), at_slot, at_number)
    returning * into trial;
    return trial;
end $$;

-- Practice in the order defined; then the tests, with the checks at random places among them.
create or replace function write_script(e experiments, arm text, tests bigint[],
                                        out script bigint[], out practice_slots int)
language plpgsql as $$
declare
    check_id bigint;
    cut int;
begin
    for check_id in
        select id from (
            select distinct on (c.seen_as) l.id
            from lineups l join coverage c on c.lineup_id = l.id
            where l.experiment_id = e.id and l.role = 'check' and c.ready
              and (arm is null or arm = any (l.arms))
            order by c.seen_as, random()
        ) one_per_key
        order by random() limit (e.study ->> 'checks_per_observer')::int
    loop
        cut := floor(random() * (cardinality(tests) + 1));
        tests := tests[:cut] || check_id || tests[cut + 1:];
    end loop;

    script := array(
        select l.id from lineups l join coverage c on c.lineup_id = l.id
        where l.experiment_id = e.id and l.role = 'practice' and c.ready
          and (arm is null or arm = any (l.arms))
        order by l.id
    );
    practice_slots := cardinality(script);
    script := script || tests;
end $$;
