-- Ask for work, in the transaction that makes it necessary. However often it is asked for, one row
-- stands for it. The conflict locks that row, so a worker that claims the job waits for this
-- transaction, and then sees what it wrote.
create or replace function enqueue(experiment text, job_kind text, job_part int default 0)
returns void language plpgsql as $$
begin
    insert into jobs (experiment_id, kind, part, run_after)
    values (experiment, job_kind, job_part, clock_timestamp() + job_delay(job_kind))
    on conflict (experiment_id, kind, part) do update
    set wanted = true,
        attempts = case when jobs.failed_at is null then jobs.attempts else 0 end,
        failed_at = null
    where not jobs.wanted or jobs.failed_at is not null;
end $$;

-- How long a job waits, so that one run serves a whole burst of requests for it.
create or replace function job_delay(job_kind text) returns interval language sql immutable as $$
    select case when job_kind in ('analysis', 'judge') then interval '0.5 s' else interval '0' end
$$;

-- The ids for a worker to publish, by the order of its kinds. Each experiment has two of a kind
-- waiting in the broker at most, so a large one cannot starve another. An id that no worker has taken
-- is sent again after 5 s, in case Redis lost it; and at once if the worker that took it has let go.
create or replace function take_due(kinds text[]) returns setof bigint language plpgsql as $$
begin
    -- Workers ask ten times a second, and mostly there is nothing.
    if not exists (
        select from jobs where kind = any (kinds) and failed_at is null and run_after <= now()
    ) then
        return;
    end if;
    return query
    with waiting as (
        select id, row_number() over (partition by experiment_id, kind order by id) as place
        from jobs
        where kind = any (kinds) and failed_at is null and run_after <= clock_timestamp()
          and (id % 2147483648)::oid not in (
              select objid from pg_locks where locktype = 'advisory' and classid = 2
              and database = (select oid from pg_database where datname = current_database())
          )
    ), taken as (
        update jobs set published_at = clock_timestamp()
        where id in (
            select id from jobs join waiting using (id)
            where place <= 2 and coalesce(published_at < now() - interval '5 s', true)
            for update of jobs skip locked
        )
        returning id, kind
    )
    select id from taken order by array_position(kinds, kind), id;
end $$;
