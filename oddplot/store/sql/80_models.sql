-- The stored models quote observers' reasons, so an erasure must not leave them behind. Erasing and
-- saving take turns by this lock; the experiment's own would keep observers waiting on a save.
create or replace function lock_models(experiment text) returns void language sql as $$
    select pg_advisory_xact_lock(4, hashtext(experiment))
$$;

create or replace function forget_models() returns trigger language plpgsql as $$
begin
    perform lock_models(new.experiment_id);
    delete from models where experiment_id = new.experiment_id;
    return null;
end $$;

create or replace trigger forget_models after update of erased_at on observers for each row
execute function forget_models();
