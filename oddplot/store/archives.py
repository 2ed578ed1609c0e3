"""Making an experiment of a zip archive."""

import threading
from functools import partial

from sqlalchemy import Connection

from oddplot.definition.experiment import Definition
from oddplot.definition.files import fingerprint, load
from oddplot.definition.places import Place
from oddplot.spec import parse
from oddplot.store import creation, inputs, pictures


def import_archive(db: Connection, archive: bytes, *, again: bool) -> tuple[str, list[str]]:
    """The experiment's id, and notes on what was left out in reading."""
    store = partial(pictures.add, db, turn=threading.Lock())
    file = load(Place.in_archive(archive), examine=store)
    document = file.with_ids(
        {
            reference: inputs.add_dataset(db, table.data, table.options).id
            for reference, table in file.inputs.tables.items()
        }
    )
    key = None if again else fingerprint(document)
    return creation.create(db, parse(Definition, document), key), file.notes
