"""A whole experiment as one zip archive, to deposit with a paper."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import pyarrow as pa
from pydantic_core import to_json
from sqlalchemy import ARRAY, Connection, Text, func, literal, text

from oddplot.definition.experiment import SingleLineup
from oddplot.definition.references import map_datasets
from oddplot.report.page import render
from oddplot.spec import Spec
from oddplot.stats import columns
from oddplot.store.experiments import StoredExperiment
from oddplot.store.inputs import StoredInputs
from oddplot.store.tidy import Tidy
from oddplot.tables.writers import write_csv
from oddplot_api.experiments import creation, history
from oddplot_api.pictures import queries as pictures
from oddplot_api.reports import gathering
from oddplot_api.responses.queries import response_rows
from oddplot_api.results.models import FittedModels
from oddplot_api.results.queries import result_rows
from oddplot_api.software import software_versions

IMAGES_PER_READ = 100

README = """\
This is a lineup experiment, written by oddplot {version}.

report.html    The results. It shows the files in images/, so unpack the archive first.
study.json     The definition, with its seed. It names the files in data/ and pictures/.
images/        The lineups, exactly as observers saw them.
images.csv     Each image's lineup and data panel; with fresh nulls, also who saw it.
responses.csv  Every response, with its status. Observers have pseudonyms.
results.csv    Each lineup's p-values and verdict.
models.json    Detection rates, models, times and quality flags.
changes.json   What was changed after the launch, and when.
software.json  The versions that the experiment and this archive were made with.

Other versions may draw other nulls from the same seed; images/ is the record. With the same:

oddplot render study.json --out redrawn    draws the lineups again
oddplot analyze responses.csv --models     computes the results again
oddplot create study.json                  runs the study again

Left out: the columns of the data that no lineup reads, the platform's settings, ids and codes,
the debriefing text, and what observers typed about themselves.
Reasons that observers typed for their picks are {reasons}.
"""

# With fresh nulls there are spare images, which nobody has seen.
_IMAGES = text("""
    select l.name, i.lineup_id, i.variant, array_to_string(i.data_panels, ';') as data_panel,
        pseudonym(seen.observer_id) as observer, i.png
    from lineups l
    join images i on i.lineup_id = l.id
    left join lateral (
        select min(observer_id) as observer_id from trials t join observers o on o.id = observer_id
        where l.fresh_nulls and (t.lineup_id, t.variant) = (l.id, i.variant) and not o.left_out
    ) seen on true
    where l.experiment_id = :experiment and (i.variant = 0 or seen.observer_id is not null)
    order by l.id, i.variant
""").execution_options(yield_per=IMAGES_PER_READ)

_File = tuple[str, Iterable[bytes]]


class DepositOptions(Spec):
    typed_reasons: bool = False
    """Also include the reasons that observers gave in their own words. Read them first."""


def write(
    experiment: StoredExperiment, fitted: FittedModels, options: DepositOptions, sink: IO[bytes]
) -> None:
    """Only one image is in memory at a time."""
    with ZipFile(sink, "w", compresslevel=1) as archive:
        for name, chunks in _files(experiment, fitted, options):
            compressed_already = name.endswith((".png", ".parquet"))
            archive.compression = ZIP_STORED if compressed_already else ZIP_DEFLATED
            with archive.open(name, "w", force_zip64=name == "responses.csv") as file:
                file.writelines(chunks)


def _files(
    experiment: StoredExperiment, fitted: FittedModels, options: DepositOptions
) -> Iterator[_File]:
    # Someone may have typed their name or their platform's id.
    page, responses = experiment.study.page, response_rows(experiment)
    typed = {columns.PERSONAL + asked.name for asked in page.questions if not asked.options}
    kept = {name: column for name, column in responses.columns.items() if name not in typed}
    if not options.typed_reasons:
        kept["reason"] = func.only_among(
            kept["reason"], literal(page.reasons, ARRAY(Text)), type_=Text
        )
        fitted = _mentioning_only(page.reasons, fitted)

    reasons = "as they wrote them" if options.typed_reasons else "left out too"
    yield "README.txt", [README.format(version=version("oddplot"), reasons=reasons).encode()]
    software = {"experiment": experiment.software, "deposit": software_versions()}
    yield "software.json", [json.dumps(software, indent=1).encode()]
    yield "changes.json", [to_json(list(map(_public, history.list_changes(experiment))), indent=1)]
    yield "report.html", [render(gathering.linked(experiment, fitted, _image_path)).encode()]
    yield "models.json", [fitted.model_dump_json().encode()]
    yield "results.csv", _csv(result_rows(experiment))
    yield "responses.csv", _csv(replace(responses, columns=kept))
    yield from _definition_and_inputs(experiment.db, creation.stored_definition(experiment))
    yield from _images(experiment)


def _public(change: history.Change) -> history.Change:
    private = change.field.startswith(("platform.", "page.debrief"))
    return change.model_copy(update={"before": None, "after": None}) if private else change


def _mentioning_only(offered: Sequence[str], fitted: FittedModels) -> FittedModels:
    fitted = fitted.model_copy(deep=True)
    if reasons := fitted.models and fitted.models.reasons:
        reasons.commonest = [mention for mention in reasons.commonest if mention.text in offered]
    return fitted


def _csv(table: Tidy) -> Iterator[bytes]:
    with table.read() as rows:
        yield from write_csv(rows)


def _definition_and_inputs(db: Connection, definition: dict[str, Any]) -> Iterator[_File]:
    """A definition file that names its inputs by path, as `oddplot create` reads it."""
    inputs, columns_read = StoredInputs(db), defaultdict[str, set[str]](set)
    for lineup in definition["lineups"]:
        for dataset_id, names in SingleLineup(lineup=lineup).lineup.columns_read(inputs).items():
            columns_read[dataset_id] |= names
    picture_ids: dict[str, str] = {}

    def name_dataset(holder: dict[str, Any], _: str) -> None:
        holder["dataset"] = f"data/{holder['dataset']}.parquet"

    def name_picture(picture_id: str) -> str:
        picture_ids[path := f"pictures/{picture_id}.png"] = picture_id
        return path

    definition["lineups"] = map_datasets(definition["lineups"], name_dataset)
    for lineup in definition["lineups"]:
        if "image" in lineup:
            lineup["image"] = name_picture(lineup["image"])
        for listed in lineup.get("panel_images", {}).values():
            listed[:] = map(name_picture, listed)
    # A debriefing is where a completion code would be written out.
    del definition["platform"], definition["page"]["debrief"]

    yield "study.json", [json.dumps(definition, indent=1, ensure_ascii=False).encode()]
    for dataset_id, names in columns_read.items():
        table = inputs.table(dataset_id)
        used = table[[name for name in table.columns if name in names]]
        yield f"data/{dataset_id}.parquet", [used.to_parquet(index=False)]
    for path, picture_id in picture_ids.items():
        yield path, [pictures.png_of(db, picture_id)]


def _images(experiment: StoredExperiment) -> Iterator[_File]:
    listing = []
    for image in experiment.db.execute(_IMAGES, {"experiment": experiment.id}):
        path = _image_path(image)
        yield path, [image.png]
        listing.append(
            {
                "file": path,
                "lineup": image.name,
                "data_panel": image.data_panel,
                "observer": image.observer,
            }
        )
    yield "images.csv", write_csv(pa.Table.from_pylist(listing).to_reader())


def _image_path(image: gathering.Image) -> str:
    """The number keeps apart names that a file system would not."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", image.name)[:80]
    return f"images/{image.lineup_id}-{name}{f'.{image.variant}' if image.variant else ''}.png"
