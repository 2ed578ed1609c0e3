"""Observers, the trials handed to them, and their responses."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Computed,
    ForeignKeyConstraint,
    Identity,
    Index,
    Integer,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    Uuid,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from oddplot.store.schema.base import metadata, moment, owner, required, serial_id, stamp

_IN_THE_RUNNING = "not preview and excluded_reason is null and standing in ('pending', 'passed')"

observers = Table(
    "observers",
    metadata,
    serial_id(),
    owner("experiment_id", "experiments.id"),
    # Null once erased.
    Column("external_id", Text),
    required("preview", Boolean, "false"),
    # Null for an observer whose responses were collected elsewhere.
    Column("token", Text, unique=True),
    # What the platform sent with them (a session id, say), and what they told about themselves.
    required("platform_fields", JSONB, "{}"),
    required("personal_answers", JSONB, "{}"),
    Column("consent_version", Text),
    # A lineup id for each slot, or 0 where the least-covered lineup is chosen when it comes up.
    required("script", ARRAY(BigInteger), "{}"),
    required("practice_slots", Integer, "0"),
    Column("allocation_id", BigInteger),
    Column("arm", Text),
    # What the declared rules say of them; exclusion by hand is apart, so that it can be undone.
    required("standing", Text),
    moment("passed_at"),
    Column("excluded_reason", Text),
    required("lapsed", Boolean, "false"),
    Column("counts", Boolean, Computed(f"{_IN_THE_RUNNING} and standing = 'passed'", True)),
    Column("holds", Boolean, Computed(f"{_IN_THE_RUNNING} and not lapsed", True)),
    # Their responses are in no export, result or count.
    Column("left_out", Boolean, Computed("preview or standing = 'withdrawn'", True)),
    Column("outcome", Text),
    Column("completion_code", Text),
    stamp("arrived_at"),
    stamp("resumed_at"),
    moment("finished_at"),
    moment("erased_at"),
    UniqueConstraint("experiment_id", "preview", "external_id"),
    CheckConstraint(
        "standing in ('pending', 'passed', 'failed_checks', 'too_fast', 'failed_practice',"
        " 'withdrawn')",
        name="standing",
    ),
    CheckConstraint("outcome in ('completed', 'failed_practice', 'study_full')", name="outcome"),
    Index(
        "observers_at_work_idx",
        "experiment_id",
        postgresql_where=text("outcome is null and not lapsed"),
    ),
    Index("observers_uncounted_idx", "experiment_id", postgresql_where=text("not counts")),
)

trials = Table(
    "trials",
    metadata,
    Column("lineup_id", BigInteger, primary_key=True),
    owner("observer_id", "observers.id", primary_key=True),
    required("variant", Integer, "0"),
    Column("id", Uuid, nullable=False, server_default=text("gen_random_uuid()")),
    # Its place in the observer's script, and among the trials that they were given.
    required("slot", Integer),
    required("number", Integer),
    required("reloads", Integer, "0"),
    stamp("issued_at"),
    UniqueConstraint("observer_id", "slot"),
    ForeignKeyConstraint(
        ["lineup_id", "variant"], ["images.lineup_id", "images.variant"], ondelete="CASCADE"
    ),
)

responses = Table(
    "responses",
    metadata,
    Column("lineup_id", BigInteger, primary_key=True),
    Column("observer_id", BigInteger, primary_key=True),
    Column("id", BigInteger, Identity(), nullable=False),
    required("choice", ARRAY(SmallInteger)),
    Column("response_ms", Integer),
    Column("confidence", Text),
    Column("reason", Text),
    # The page's further measurements: time to first pick, time hidden, displayed size.
    Column("measurements", JSONB),
    stamp("received_at"),
    ForeignKeyConstraint(
        ["lineup_id", "observer_id"], ["trials.lineup_id", "trials.observer_id"], ondelete="CASCADE"
    ),
)
