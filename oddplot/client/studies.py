"""Studies on a server: creating one, and fetching what it has collected."""

import io
import logging
import os
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote

lazy import pandas as pd
lazy from pydantic import TypeAdapter

from oddplot.client.http import Client, Json
from oddplot.config import DEFAULT_URL
from oddplot.errors import InputError
lazy from oddplot.client.drawn_lineups import Lineups, by_name, definition_of
lazy from oddplot.client.uploading import sending_pictures, uploaded
lazy from oddplot.definition.files import DefinitionSummary, fingerprint
lazy from oddplot.definition.references import Progress
lazy from oddplot.spec import parse
lazy from oddplot.stats.comparison_request import ComparisonRequest
lazy from oddplot.stats.models.base import NotFitted
lazy from oddplot.stats.models.comparison import Comparison, fitted

# While answers stream in, the analysis may never be quite up to date.
_PATIENCE_SECONDS = 30

_log = logging.getLogger("oddplot")


def connect(url: str | None = None, key: str | None = None) -> Server:
    """By default, the server at $ODDPLOT_URL with the key in $ODDPLOT_API_KEY."""
    if not (key := key or os.environ.get("ODDPLOT_API_KEY")):
        raise InputError("pass your API key, or set ODDPLOT_API_KEY", "key")
    return Server(url or os.environ.get("ODDPLOT_URL") or DEFAULT_URL, key)


class Server:
    def __init__(self, url: str, key: str) -> None:
        self.http = Client(url, key)
        weakref.finalize(self, self.http.close)

    def create(
        self, lineups: Lineups | str | os.PathLike[str], *, again: bool = False, **settings: Any
    ) -> Study:
        """Open a study of drawn lineups with a definition's settings, or of a definition file.

        The same lineups and settings give the same study, unless `again` is set.
        """
        if isinstance(lineups, str | os.PathLike):
            if settings:
                raise InputError("goes in the definition file", next(iter(settings)))
            study, summary = self.send_file(Path(lineups), again=again)
            notes = summary.notes
        else:
            named = by_name(lineups)
            definition = definition_of(named, settings)
            with sending_pictures(self.http) as send:
                for one in named.values():
                    send(one.png)
                study = self._send(definition, again)
            notes = study.experiment["notes"]
        for note in [*notes, *study.notes_on_sending("again=True")]:
            _log.warning(note)
        return study.once_drawn()

    def send_file(
        self, path: Path, *, again: bool, progress: Progress = iter
    ) -> tuple[Study, DefinitionSummary]:
        """Returns as soon as the server has begun to draw."""
        with uploaded(self.http, path, progress) as (file, definition):
            return self._send(definition, again), file.summary

    def study(self, id: str) -> Study:
        """A study that was created earlier."""
        return Study(self, self.http.call("GET", f"/v1/experiments/{quote(id, safe='')}"))

    def _send(self, definition: Json, again: bool) -> Study:
        headers = {} if again else {"Idempotency-Key": fingerprint(definition)}
        return Study(self, self.http.create(definition, headers=headers))


@dataclass(frozen=True, repr=False)
class Study:
    server: Server
    experiment: Json = field(compare=False)
    """As the API described it when it was fetched."""

    @property
    def id(self) -> str:
        return str(self.experiment["id"])

    @property
    def url(self) -> str:
        """The link for observers."""
        return str(self.experiment["study_url"])

    @property
    def preview_url(self) -> str:
        """The same page, where no answer counts."""
        return str(self.experiment["preview_url"])

    def __repr__(self) -> str:
        return f"Study(id={self.id!r}, url={self.url!r})"

    def call(self, method: str, suffix: str = "", **options: Any) -> Json:
        """Any call of the API under this study's path."""
        return self.server.http.call(method, f"/v1/experiments/{self.id}{suffix}", **options)

    def add(self, file: str | os.PathLike[str], progress: Progress = iter) -> Study:
        """Add the lineups of a definition file, manifest, folder or zip archive."""
        with uploaded(self.server.http, Path(file), progress, alone=False) as (read, definition):
            added = self.call("POST", "/lineups", json={"lineups": definition["lineups"]})
        for note in [*read.notes, *added["notes"]]:
            _log.warning(note)
        return self.once_drawn()

    def results(self) -> pd.DataFrame:
        """A row for each lineup, with its p-values and verdict."""
        self.analysed()
        return pd.read_parquet(io.BytesIO(self.download("results.parquet")))

    def responses(self) -> pd.DataFrame:
        """A row for each answer so far."""
        return pd.read_parquet(io.BytesIO(self.download("responses.parquet")))

    def comparison(self, **options: Any) -> Comparison:
        """Odds ratios between a factor's levels. The options are as in `oddplot.analyze`."""
        asked = parse(ComparisonRequest, options).model_dump(exclude_defaults=True)
        reply = self.call("GET", "/comparison", params=asked | {"wait": _PATIENCE_SECONDS})
        if not reply["comparison"]:
            raise InputError(reply["error"] or "the models are still being fitted; ask again")
        if not reply["up_to_date"]:
            _log.warning("The latest answers are not in this comparison yet.")
        return fitted(TypeAdapter(Comparison | NotFitted).validate_python(reply["comparison"]))

    def download(self, name: str) -> bytes:
        """One of the study's files, such as `responses.csv` or `report.html`."""
        return self.server.http.reply("GET", f"/v1/experiments/{self.id}/{name}").content

    def analysed(self) -> Json:
        """The results as the API gives them, once they take in the answers so far."""
        results = self.server.http.current_results(self.id, _PATIENCE_SECONDS)
        if not results["up_to_date"]:
            _log.warning("The latest answers are not in these results yet.")
        return results

    def notes_on_sending(self, remedy: str) -> list[str]:
        """A study that is new when it is sent has yet to be drawn."""
        state = self.experiment["state"]
        note = f"This was sent before, and its study's state is {state}."
        return [] if state == "rendering" else [f"{note} For another, add {remedy}."]

    def once_drawn(self, on_progress: Callable[[Json], object] = lambda progress: None) -> Study:
        return Study(self.server, self.server.http.wait_until_drawn(self.id, on_progress))
