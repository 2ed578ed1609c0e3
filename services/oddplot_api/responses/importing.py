"""Responses that were collected elsewhere, stored as if they had arrived in the file's order."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray
from pydantic import BaseModel
from sqlalchemy import Connection, select, text, update

from oddplot.errors import InputError
from oddplot.read_options import ResponseOptions
from oddplot.stats.columns import UNKNOWN_PICKS
from oddplot.stats.models.base import flagged
from oddplot.store import jobs
from oddplot.store.errors import Conflict
from oddplot.store.experiments import StoredExperiment
from oddplot.store.schema.experiments import images, lineups
from oddplot.tables.labels import normal_text
from oddplot.tables.questions import ask_about
from oddplot.tables.responses import WHY_NOT_REPEATS, LeftOut, read_responses, refuse_rows
from oddplot.tables.summary import quoted

MAX_ID_CHARACTERS = 200
MAX_SECONDS = 2_000_000

_REQUIRED = ("observer", "lineup", "choice")
_USED = ("observer", "lineup", "panels", "data_panel", "choice", "seconds", "confidence", "reason")
_NOT_COUNTING = ("excluded", "pending", "dropped_out")


class ImportedResponses(BaseModel):
    rows: int
    """In the file, counting each answer of a row that has several. The next five add up to this."""
    imported: int
    already_stored: int
    repeats: int
    """Left out, since an earlier row has the same observer and lineup."""
    not_counting: int
    """Left out, since their `status` is excluded, pending or dropped_out."""
    set_aside: int
    """Left out by an option, as previews or as no answers, or joined to another row as picks."""
    new_observers: int
    notes: list[str]


def add(
    experiment: StoredExperiment, data: bytes, options: ResponseOptions, table: bytes | None = None
) -> ImportedResponses:
    db = experiment.db
    _require_open(experiment.state)
    own = _lineups(experiment)
    frame = read_responses(
        data, options, lineups=table, names=list(own["name"]), required=_REQUIRED
    )
    ask_about(frame, _USED)
    notes, reading = frame.attrs.pop("notes"), frame.attrs.pop("reading")
    ignored = [name for name in frame if name not in (*_USED, "detected", UNKNOWN_PICKS)]
    unplaced = flagged(frame, UNKNOWN_PICKS)
    if unplaced.any() and experiment.study.analysis.stop_at_lead:
        raise InputError("early stopping needs each answer's panel, which this file lacks")
    frame["lineup_id"] = _match_lineups(own, frame)
    if options.repeats == "all":
        _tell_repeats_apart(frame, notes)
    _check_sizes(frame)

    repeats = frame.duplicated(["observer", "lineup_id"])
    not_counting = frame.reindex(columns=["status"])["status"].isin(_NOT_COUNTING) & ~repeats
    left_out = {
        WHY_NOT_REPEATS: frame.index[repeats].to_numpy(),
        "the status says that the response does not count": frame.index[not_counting].to_numpy(),
    }
    notes += map(str, reading.left_out + LeftOut.listing(left_out))
    notes += [f"joined {reading.joined:,} rows to earlier ones as picks"] * bool(reading.joined)
    set_aside = reading.joined + sum(each.count for each in reading.left_out)
    if ignored:
        notes.append(f"did not store the columns {', '.join(map(repr, ignored))}")

    # Several answers may come from one row of the file.
    frame["place"] = range(len(frame))
    # Staging comes before the lock, which observers at work wait on.
    staged = _stage(db, frame[~repeats & ~not_counting])
    _require_open(experiment.locked().state)
    ours = {"experiment": experiment.id}
    already_stored = _drop_stored(db, frame, ours)
    new_observers = db.execute(_ADD_OBSERVERS, ours).rowcount
    if staged > already_stored:
        db.execute(_ADD_RESPONSES, ours)
        without_picks = lineups.c.id.in_(frame["lineup_id"][unplaced].unique().tolist())
        db.execute(update(lineups).where(without_picks).values(picks_unknown=True))
        jobs.enqueue(db, experiment.id, "analysis")
    return ImportedResponses(
        rows=len(frame) + set_aside,
        imported=staged - already_stored,
        already_stored=already_stored,
        repeats=int(repeats.sum()),
        not_counting=int(not_counting.sum()),
        set_aside=set_aside,
        new_observers=new_observers,
        notes=notes,
    )


def _require_open(state: str) -> None:
    if state == "closed":
        raise Conflict("study-closed", "A closed study has final verdicts, and takes no more.")
    if state not in ("open", "paused"):
        raise Conflict("study-not-open", f"The lineups are not drawn: the state is {state}.")


def _tell_repeats_apart(frame: pd.DataFrame, notes: list[str]) -> None:
    """An experiment holds one answer of an observer to a lineup."""
    count = frame.groupby(["observer", "lineup_id"]).cumcount() + 1
    if (later := count > 1).any():
        frame["observer"] += (" (" + count.astype("str") + ")").where(later, "")
        example = quoted(frame["observer"][later].iloc[0])
        notes.append(f"gave {later.sum():,} repeated answers to new observers, such as {example}")


def _check_sizes(frame: pd.DataFrame) -> None:
    too_long = frame["observer"].str.len() > MAX_ID_CHARACTERS
    refuse_rows(
        frame, too_long, lambda _: f"has an observer of over {MAX_ID_CHARACTERS} characters"
    )
    if "seconds" in frame:
        too_slow = frame["seconds"] > MAX_SECONDS
        refuse_rows(frame, too_slow, lambda _: f"has more than {MAX_SECONDS:,} seconds")


def _lineups(experiment: StoredExperiment) -> pd.DataFrame:
    first_image = (images.c.lineup_id == lineups.c.id) & (images.c.variant == 0)
    query = (
        select(*lineups.c["id", "name", "panels", "fresh_nulls"], images.c.data_panels)
        .select_from(lineups.outerjoin(images, first_image))
        .where(lineups.c.experiment_id == experiment.id)
    )
    return pd.DataFrame(experiment.db.execute(query).all())


def _match_lineups(own: pd.DataFrame, frame: pd.DataFrame) -> pd.Series:
    """Each row's lineup id, once the row is known to agree with that lineup."""
    # The reader tidies a name, so its tidy form matches too; the exact form wins.
    places = {normal_text(name).strip(): at for at, name in enumerate(own["name"])}
    place = frame["lineup"].map(places | {name: at for at, name in enumerate(own["name"])})

    def refuse(bad: pd.Series, why: str) -> None:
        refuse_rows(frame, bad, lambda row: f"names lineup {quoted(row.lineup)}, {why}")

    refuse(place.isna(), "which the study does not have")
    drawn = own["data_panels"].notna()
    own["data_panels"] = [tuple(sorted(panels or ())) for panels in own["data_panels"]]
    lineup = own.assign(drawn=drawn).iloc[place.to_numpy(int)].set_axis(frame.index)
    refuse(lineup["fresh_nulls"], "which has fresh nulls, so it cannot have been shown elsewhere")
    if not lineup["drawn"].all():
        raise Conflict("study-not-open", "Some of these lineups are still being drawn. Try again.")
    if "panels" in frame:
        refuse(frame["panels"] != lineup["panels"], "but gives it another number of panels")
    if (unplaced := flagged(frame, UNKNOWN_PICKS)).any():
        several = lineup["data_panels"].map(len) != 1
        refuse(several & unplaced, "which has not one data panel, so right or wrong is not enough")
        _place_picks(frame, lineup["data_panels"], unplaced)
    if "data_panel" in frame:
        differs = frame["data_panel"].astype(bool) & (frame["data_panel"] != lineup["data_panels"])
        refuse(differs, "but gives it another data panel")
    highest = frame["choice"].map(
        {picks: max(picks, default=0) for picks in set(frame["choice"])}.get
    )
    refuse(highest > lineup["panels"], "but picks a panel that it does not have")
    return lineup["id"]


def _place_picks(frame: pd.DataFrame, data_panels: pd.Series, unplaced: NDArray[np.bool_]) -> None:
    """A right answer is the lineup's data panel, and a wrong one stands as its first null."""
    first_null = data_panels.map(lambda panels: (2,) if panels == (1,) else (1,))
    stand_in = data_panels.where(frame["choice"] == frame["data_panel"], first_null)
    frame["choice"] = frame["choice"].mask(unplaced, stand_in)
    frame["data_panel"] = frame["data_panel"].mask(unplaced, data_panels)


def _stage(db: Connection, frame: pd.DataFrame) -> int:
    if "turn" in frame and frame["turn"].dtype == "float64":
        # An export of ours tells in which order its responses counted.
        frame = frame.sort_values("turn", kind="stable")
    optional = frame.reindex(columns=["seconds", "confidence", "reason"])
    arrays = {picks: "{" + ",".join(map(str, picks)) + "}" for picks in set(frame["choice"])}
    columns = {
        "row": frame["place"],
        "observer": frame["observer"],
        "lineup_id": frame["lineup_id"],
        "choice": frame["choice"].map(arrays.get),
        "response_ms": (1000 * optional["seconds"]).round().astype("Int64"),
        "confidence": optional["confidence"].astype("str"),
        "reason": optional["reason"].astype("str"),
    }
    if "received_at" in frame and frame["received_at"].dtype.kind == "M":
        columns["received_at"] = frame["received_at"]
    csv = io.BytesIO()
    pyarrow.csv.write_csv(pa.table(columns), csv)
    csv.seek(0)
    db.execute(_CREATE_STAGE)
    with db.connection.cursor() as cursor:  # type: ignore[attr-defined]
        cursor.copy_expert(f"copy staged ({', '.join(columns)}) from stdin csv header", csv)
    db.execute(text("analyze staged"))
    return len(frame)


def _drop_stored(db: Connection, frame: pd.DataFrame, ours: dict[str, str]) -> int:
    """Unstage what is stored already, and refuse what contradicts it."""
    dropped = db.execute(_DROP_STORED, ours).rowcount + db.execute(_DROP_EXPORTED).rowcount
    clashes = {row.row: row.answered for row in db.execute(_CLASHES, ours)}
    refuse_rows(
        frame,
        frame["place"].isin(list(clashes)),
        lambda row: (
            f"has observer {quoted(row.observer)}, who "
            + ("made another choice on this lineup" if clashes[row.place] else "takes part here")
        ),
    )
    return dropped


_CREATE_STAGE = text("""
    create temporary table staged (
        place bigserial, row int, observer text, lineup_id bigint, choice smallint[],
        response_ms int, confidence text, reason text, received_at timestamp
    ) on commit drop
""")

_SAME_OBSERVER = "o.experiment_id = :experiment and not o.preview and o.external_id = s.observer"

_DROP_STORED = text(f"""
    delete from staged s using observers o, responses r
    where {_SAME_OBSERVER} and (r.lineup_id, r.observer_id) = (s.lineup_id, o.id)
      and r.choice @> s.choice and r.choice <@ s.choice
""")

# An export gives observers pseudonyms, so its rows are known again by the microsecond of arrival.
_DROP_EXPORTED = text("""
    delete from staged s using responses r
    where r.lineup_id = s.lineup_id and r.received_at = s.received_at at time zone 'UTC'
""")

_CLASHES = text(f"""
    select s.row, r.id is not null as answered
    from staged s
    join observers o on {_SAME_OBSERVER}
    left join responses r on (r.lineup_id, r.observer_id) = (s.lineup_id, o.id)
    where o.token is not null or r.id is not null
""")

_ADD_OBSERVERS = text("""
    insert into observers (experiment_id, external_id, standing, outcome, passed_at, finished_at)
    select :experiment, observer, 'passed', 'completed', now(), clock_timestamp()
    from staged group by observer order by min(row)
    on conflict do nothing
""")

_ADD_RESPONSES = text("""
    with known as materialized (
        select o.id, o.external_id, o.counts, o.left_out,
            coalesce((select max(slot) from trials where observer_id = o.id), 0) as earlier
        from observers o where o.experiment_id = :experiment and not o.preview and o.token is null
    ), answers as materialized (
        select s.*, k.id as observer_id, k.counts, k.left_out,
            k.earlier + row_number() over (partition by k.id order by s.row) as slot
        from staged s join known k on k.external_id = s.observer
    ), added_trials as (
        insert into trials (lineup_id, observer_id, slot, number)
        select lineup_id, observer_id, slot, slot from answers
    ), added_responses as (
        insert into responses (lineup_id, observer_id, choice, response_ms, confidence, reason)
        select lineup_id, observer_id, choice, response_ms, confidence, reason
        from answers order by place
    )
    update coverage c
    set eligible = c.eligible + added.counting, held = c.held + added.counting,
        received = c.received + added.received, revision = c.revision + added.counting
    from (
        select lineup_id, count(*) as received, count(*) filter (where counts) as counting
        from answers where not left_out group by lineup_id
    ) added
    where c.lineup_id = added.lineup_id
""")
