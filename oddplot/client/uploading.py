"""Sends the files that a definition names to the server."""

import contextlib
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path

from oddplot.client.http import Client, Json, Refused
from oddplot.definition.files import DefinitionFile, load
from oddplot.definition.references import Examine, Progress
from oddplot.errors import InputError, within
from oddplot.layout import Layout

_BAD_FILE = (HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.UNPROCESSABLE_ENTITY)


class _NoFaultOfThePicture(Exception):
    """Carries a wrong key or a lost connection past the code that lists each picture's faults."""


def upload_definition(client: Client, path: Path, progress: Progress = iter) -> Json:
    """Check a definition file, upload what it names, and return it as the API takes it."""
    with uploaded(client, path, progress) as (_, definition):
        return definition


@contextlib.contextmanager
def uploaded(
    client: Client, path: Path, progress: Progress, *, alone: bool = True
) -> Iterator[tuple[DefinitionFile, Json]]:
    with sending_pictures(client) as send:
        file = load(path, progress=progress, examine=send, alone=alone)
        ids = {}
        for reference, table in file.inputs.tables.items():
            options = table.options.model_dump(mode="json", exclude_defaults=True)
            with within(table.name):
                dataset = client.call("POST", "/v1/datasets", content=table.data, params=options)
            ids[reference] = dataset["id"]
        yield file, file.with_ids(ids)


@contextlib.contextmanager
def sending_pictures(client: Client) -> Iterator[Examine]:
    """On a refusal in the block, the pictures that were new to the server are deleted."""
    added: list[str] = []

    def send(data: bytes) -> Layout:
        try:
            picture = client.call("POST", "/v1/pictures", content=data)
        except InputError as error:
            if isinstance(error, Refused) and error.problem.get("status") in _BAD_FILE:
                raise InputError(str(error).removeprefix("file: ")) from None
            raise _NoFaultOfThePicture(error) from None
        if picture["new"]:
            added.append(picture["id"])
        return Layout(**picture)

    try:
        yield send
    except _NoFaultOfThePicture as failure:
        raise failure.args[0] from None
    except InputError:
        for picture_id in added:
            with contextlib.suppress(InputError):
                client.call("DELETE", f"/v1/pictures/{picture_id}")
        raise
