-- Store a lineup's next image. One that is already there stays as it is, as observers may have seen
-- it; then, or if the lineup has been deleted, the reply is false.
create or replace function save_image(
    experiment text, lineup bigint, at_variant int, at_address text, shown int[],
    its_layout json, bytes bytea, its_facts json, its_targets json, its_version int
) returns boolean language plpgsql as $$
begin
    -- Observers need not wait for the disk here. The commit that ends the job waits for it, and so
    -- does any that hands the image out.
    set local synchronous_commit = off;
    perform lock_experiment(experiment);
    update coverage set drawn = drawn + 1 where lineup_id = lineup and drawn = at_variant;
    if not found then
        return false;
    end if;
    insert into images (lineup_id, variant, address, data_panels, layout, png, version)
    values (lineup, at_variant, at_address, shown, its_layout, bytes, its_version);
    if at_variant = 0 then
        update lineups set facts = its_facts, targets = its_targets where id = lineup;
    end if;
    return true;
end $$;
