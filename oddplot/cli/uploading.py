"""Sends the files that a definition names to the server."""

import contextlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from oddplot.cli.client import Client, Json
from oddplot.cli.progress import shown
from oddplot.definition.files import DefinitionFile, load
from oddplot.errors import InputError, within

# Enough to keep the server's cores busy while other pictures are on their way.
_PICTURES_AT_ONCE = 4


def upload_definition(client: Client, path: Path) -> Json:
    """Check a definition file, upload what it names, and return it as the API takes it."""
    with uploaded(client, load(path)) as definition:
        return definition


@contextlib.contextmanager
def uploaded(client: Client, file: DefinitionFile) -> Iterator[Json]:
    """If the server refuses anything within the block, the files new to it are deleted again."""
    added: list[str] = []

    def send(collection: str, name: str, data: bytes, **parameters: object) -> str:
        with within(name):
            reply = client.call("POST", collection, content=data, params=parameters)
        if reply.get("new"):
            added.append(f"{collection}/{reply['id']}")
        return str(reply["id"])

    def send_picture(reference: str) -> str:
        name = file.inputs.pictures[reference].name
        return send("/v1/pictures", name, file.inputs.picture_file(reference))

    try:
        ids = {}
        for reference, table in file.inputs.tables.items():
            options = table.options.model_dump(mode="json", exclude_defaults=True)
            ids[reference] = send("/v1/datasets", table.name, table.data, **options)
        pool = ThreadPoolExecutor(_PICTURES_AT_ONCE)
        try:
            sent = pool.map(send_picture, file.inputs.pictures)
            list(shown("Uploading", sent, len(file.inputs.pictures)))
        finally:
            pool.shutdown(cancel_futures=True)
        yield file.with_ids(ids)
    except InputError:
        for path in added:
            with contextlib.suppress(InputError):
                client.call("DELETE", path)
        raise
