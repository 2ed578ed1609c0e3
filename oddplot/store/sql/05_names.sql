-- What an observer is called wherever their platform id must not appear.
create or replace function pseudonym(observer_id bigint) returns text language sql immutable as $$
    select 'o' || observer_id::text
$$;
