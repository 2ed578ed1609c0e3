-- Views for SQL and BI tools, described in docs/exports.md. Their columns are a promise: add new
-- ones at the end, and change none. They hold no platform id, token, study code or seed.
create schema if not exists analytics;

create or replace view analytics.experiments as
select id as experiment_id, study ->> 'title' as title, state,
    (study ->> 'evaluations_per_lineup')::int as evaluations_per_lineup,
    (study ->> 'simulated')::boolean as simulated, study -> 'analysis' as analysis,
    created_at, closed_at
from experiments;

create or replace view analytics.lineups as
select l.experiment_id, l.name as lineup, l.role, l.panels, l.data_key, l.fresh_nulls,
    c.wanted as evaluations_wanted, l.factors::jsonb, l.facts::jsonb
from lineups l join coverage c on c.lineup_id = l.id;

create or replace view analytics.observers as
select experiment_id, pseudonym(id) as observer, standing,
    excluded_reason is not null as excluded_by_hand, outcome, lapsed as dropped_out,
    consent_version,
    case when standing = 'withdrawn' then '{}' else personal_answers end as personal_answers,
    arrived_at, finished_at, arm
from observers where not preview;

create or replace view analytics.responses as
select l.experiment_id, observer, l.name as lineup, l.panels,
    array_to_string(data_panel, ';') as data_panel, array_to_string(choice, ';') as choice, seconds,
    confidence, reason, status, turn, exclusion, detected, picks_made, l.role, l.data_key, trial,
    issued_at, received_at, server_seconds, reloads, consent_version, measurements,
    personal_answers, l.id as lineup_id, response_id, arm
-- `offset 0` keeps the ranking to one lineup at a time, so any filter on lineups is quick.
from lineups l, lateral (select * from described_responses where lineup_id = l.id offset 0) r;
-- Earlier releases built that view on this one.
drop view if exists ranked_responses;

create or replace view analytics.results as
select l.experiment_id, l.name as lineup, r.evaluations, r.picks, p.*, r.alpha, r.p_value, r.method,
    r.level, r.basis, r.final, r.significant, r.amended, r.evaluations_saved, a.*, r.panel_picks,
    computed_at
from results join lineups l on l.id = lineup_id,
json_to_record(result) r (
    evaluations int, picks float, p_values json, alpha float, p_value float, method text,
    level float, basis text, final boolean, significant boolean, amended text[],
    evaluations_saved int, adjusted json, panel_picks float[]
),
json_to_record(r.p_values) p (
    majumder float, rank float, beta_binomial float, scenario3 float, worst_case float,
    guarded float
),
json_to_record(coalesce(r.adjusted, '{}')) a (holm float, benjamini_hochberg float);

-- Roles belong to the whole cluster, so this one is named after its database. Where the database's
-- owner may not create roles, an administrator can; the next migration grants it the views.
do $$
declare
    reader name := current_database() || '_analytics';
begin
    if not exists (select from pg_roles where rolname = reader) then
        execute format('create role %I nologin', reader);
    end if;
    execute format('grant usage on schema analytics to %I', reader);
    execute format('grant select on all tables in schema analytics to %I', reader);
exception when insufficient_privilege then
    raise notice 'the role % was not created: %', reader, sqlerrm;
end $$;
