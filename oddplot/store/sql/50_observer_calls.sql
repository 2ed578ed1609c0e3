-- The calls that the response service makes.
-- A reply has `refusal`, or else `experiment_id` and `version`. That is the transaction which last
-- wrote the experiment's row, so a process can tell when its copy of the study is out of date.
-- Planning costs more than running here, so plans are made once; and as that may be while the
-- tables are still empty, they are made to use plain index scans, which also clear away the
-- dead entries that they meet.

create or replace function find_study(code text) returns json language sql stable as $$
    select coalesce((
        select json_build_object(
            'experiment_id', id, 'version', xmin, 'preview', code = preview_code,
            'private_key', signing_key
        )
        from experiments where code in (study_code, preview_code)
    ), '{"refusal": "unknown-study"}')
$$;

-- Without `may_join`, the reply to a newcomer for whom there is room is null.
create or replace function arrive(code text, newcomer json, may_join boolean) returns json
language plpgsql set plan_cache_mode = force_generic_plan set jit = off
set enable_seqscan = off set enable_bitmapscan = off
as $$
declare
    experiment text := (select id from experiments where code in (study_code, preview_code));
    e experiments;
    who observers;
    previewing boolean;
    allocation allocations;
    tests bigint[];
    plan record;
    state record;
begin
    perform lock_experiment(experiment);
    select * into e from experiments where id = experiment;
    if not found then
        return '{"refusal": "unknown-study"}';
    end if;
    previewing := code = e.preview_code or (newcomer ->> 'rehearsal')::boolean is true;

    -- Until they finish, someone who comes back with a new task carries their work over to it.
    update observers
    set lapsed = false, resumed_at = clock_timestamp(), platform_fields = platform_fields
        || coalesce(case when outcome is null then (newcomer -> 'task')::jsonb end, '{}')
    where experiment_id = e.id and preview = previewing and token is not null
      and external_id = newcomer ->> 'external_id'
    returning * into who;

    if found then
        update trials t set reloads = reloads + 1
        where observer_id = who.id and not exists (
            select from responses r where (r.lineup_id, r.observer_id) = (t.lineup_id, who.id)
        );
    elsif e.state in ('rendering', 'failed') or e.state <> 'open' and code = e.study_code then
        return json_build_object('refusal', 'study-' || e.state);
    elsif not previewing and least_covered_lineup(e.id, '{}') is null then
        return json_build_object(
            'refusal', case when awaiting_images(e.id) then 'busy' else 'study-full' end
        );
    elsif not may_join then
        return 'null';
    else
        if previewing then
            select * into allocation from allocations where experiment_id = e.id
            order by random() limit 1;
            allocation.id := null;
            tests := coalesce(allocation.lineup_ids, array(
                select id from (
                    select distinct on (c.seen_as) l.id
                    from lineups l join coverage c on c.lineup_id = l.id
                    where l.experiment_id = e.id and c.wanted is not null and c.ready
                    order by c.seen_as, random()
                ) one_per_key order by random() limit e.test_slots
            ));
        else
            update allocations set held = held + 1
            where id = (
                select id from allocations
                where experiment_id = e.id
                  and exists (select from coverage where lineup_id = any (lineup_ids) and needy)
                order by held, id limit 1
            )
            returning * into allocation;
            tests := coalesce(allocation.lineup_ids, array_fill(0, array[e.test_slots]));
        end if;

        plan := write_script(e, allocation.arm, tests);
        insert into observers (experiment_id, external_id, preview, token, platform_fields,
                               personal_answers, consent_version, script, practice_slots,
                               allocation_id, arm, standing)
        values (e.id, newcomer ->> 'external_id', previewing, newcomer ->> 'token',
                newcomer -> 'platform_fields', newcomer -> 'personal_answers',
                newcomer ->> 'consent_version', plan.script, plan.practice_slots, allocation.id,
                allocation.arm, case when e.screens_observers then 'pending' else 'passed' end)
        on conflict do nothing returning * into who;
        if not found then
            return '{"refusal": "already-imported"}';
        end if;
    end if;

    state := advance(who, e.state = 'closed');
    return json_build_object(
        'experiment_id', e.id, 'version', (select xmin from experiments where id = e.id),
        'token', who.token, 'arm', who.arm,
        'trial', state.trial, 'completion', state.completion
    );
end $$;

create or replace function respond(
    bearer text, trial_id uuid, picks int[], client_ms int, rating text, why text, measured jsonb
) returns json
language plpgsql set plan_cache_mode = force_generic_plan set jit = off
set enable_seqscan = off set enable_bitmapscan = off
as $$
declare
    who observers;
    asked record;
    earlier smallint[];
    practice_answer smallint[];
    state record;
begin
    perform lock_experiment(experiment_id) from observers where token = bearer;
    select * into who from observers where token = bearer;
    if not found then
        return '{"refusal": "unknown-token"}';
    end if;

    select t.lineup_id, t.variant, t.slot, l.panels, e.min_picks, e.max_picks, e.state,
        e.xmin as version into asked
    from trials t join lineups l on l.id = t.lineup_id join experiments e on e.id = l.experiment_id
    where t.observer_id = who.id and t.id = trial_id;
    if not found then
        return '{"refusal": "unknown-trial"}';
    elsif cardinality(picks) not between asked.min_picks and asked.max_picks
          or asked.panels < any (picks) then
        return json_build_object(
            'refusal', 'bad-choice', 'panels', asked.panels,
            'min_picks', asked.min_picks, 'max_picks', least(asked.max_picks, asked.panels)
        );
    end if;

    if who.lapsed then
        update observers set lapsed = false, resumed_at = clock_timestamp() where id = who.id
        returning * into who;
    end if;

    insert into responses (lineup_id, observer_id, choice, response_ms, confidence, reason,
                           measurements)
    values (asked.lineup_id, who.id, picks, client_ms, rating, why, measured)
    on conflict do nothing;
    if not found then
        select choice into earlier from responses
        where lineup_id = asked.lineup_id and observer_id = who.id;
        if earlier <> picks::smallint[] then
            return '{"refusal": "already-answered"}';
        end if;
    elsif not who.left_out then
        update coverage
        set eligible = eligible + (who.counts and asked.state <> 'closed' and retired_at is null)::int,
            received = received + 1, revision = revision + (who.standing = 'passed')::int
        where lineup_id = asked.lineup_id;
        -- Once is enough for all the calls that share a commit.
        if who.standing = 'passed'
           and current_setting('oddplot.enqueued', true) is distinct from who.experiment_id then
            perform enqueue(who.experiment_id, 'analysis'),
                set_config('oddplot.enqueued', who.experiment_id, true);
        end if;
    end if;

    if asked.slot <= who.practice_slots then
        select data_panels into practice_answer from images
        where lineup_id = asked.lineup_id and variant = asked.variant;
    end if;
    state := advance(who, asked.state = 'closed');
    return json_build_object(
        'experiment_id', who.experiment_id, 'version', asked.version,
        'trial', state.trial, 'completion', state.completion, 'practice_answer', practice_answer
    );
end $$;
