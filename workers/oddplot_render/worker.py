"""A job draws whatever images one batch of lineups still lacks."""

from oddplot.definition.experiment import SingleLineup
from oddplot.errors import within
from oddplot.store import rendering
from oddplot.store.database import engine, transaction
from oddplot.store.inputs import StoredInputs
from oddplot.store.jobs import Job
from oddplot.store.queue import worker_app


def render(job: Job) -> None:
    with engine().connect() as db:
        inputs = StoredInputs(db)
        for row in rendering.undrawn(db, job.experiment_id, job.part):
            spec = SingleLineup(lineup=row.spec).lineup
            for variant in range(row.drawn, row.images_wanted):
                with within(f"lineup {row.name!r}"):
                    lineup = spec.draw(inputs, row.seed, variant)
                rendering.save_image(db, job.experiment_id, row.id, variant, lineup)
                db.commit()
    with transaction() as db:
        rendering.open_when_drawn(db, job.experiment_id)


app = worker_app("render", render, on_failure=rendering.record_failure)
