"""What lets a page of a large study be shown without reading all of it."""

from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.execute("""
        alter table observers add left_out boolean
            generated always as (preview or standing = 'withdrawn') stored;
        create index observers_uncounted_idx on observers (experiment_id) where not counts;

        alter table coverage add received integer not null default '0';
        update coverage c set received = (
            select count(*) from responses r join observers o on o.id = r.observer_id
            where r.lineup_id = c.lineup_id and not o.left_out
        );

        alter table lineups add origin text[] generated always as (array[
            spec #>> '{nulls,type}',
            coalesce(spec #>> '{plot,type}', spec #>> '{plot,0,type}'),
            spec #>> '{simulate,model}'
        ]) stored,
        add judged boolean generated always as (facts ->> 'machine_nulls' is not null) stored;
        alter table results add gist text;

        -- They are fitted again when they are next asked for.
        delete from models;
        alter table models add abridged text not null;
        create table lineup_models (
            experiment_id text not null references models on delete cascade,
            lineup text not null,
            document text not null,
            primary key (experiment_id, lineup)
        )
    """)
