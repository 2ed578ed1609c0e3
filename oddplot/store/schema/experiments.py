"""Experiments, their lineups and images, and how well each lineup is covered."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Computed,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, JSON, JSONB

from oddplot.store.schema.base import (
    document_version,
    metadata,
    moment,
    owner,
    required,
    serial_id,
    stamp,
)

experiments = Table(
    "experiments",
    metadata,
    Column("id", Text, primary_key=True),
    required("study", JSONB),
    required("seed", BigInteger),
    required("state", Text, "rendering"),
    Column("error", Text),
    required("study_code", Text, unique=True),
    required("preview_code", Text, unique=True),
    Column("idempotency_key", Text, unique=True),
    required("definition_digest", Text),
    # Worked out from the study's design, for assignment to read without parsing `study`.
    required("test_slots", Integer),
    required("min_picks", SmallInteger),
    required("max_picks", SmallInteger),
    required("screens_observers", Boolean),
    required("observers_needed", Integer),
    stamp("created_at"),
    moment("closed_at"),
    document_version(),
    # The versions of oddplot and its libraries; null if made before they were recorded.
    Column("software", JSON),
    # Signs the ids that a platform has vouched for. No reply holds it.
    Column("signing_key", Text, nullable=False, server_default=text("gen_random_uuid()")),
    CheckConstraint("state in ('rendering', 'open', 'paused', 'closed', 'failed')", name="state"),
)

_ORIGIN = """array[
    spec #>> '{nulls,type}',
    coalesce(spec #>> '{plot,type}', spec #>> '{plot,0,type}'),
    spec #>> '{simulate,model}'
]"""

lineups = Table(
    "lineups",
    metadata,
    serial_id(),
    owner("experiment_id", "experiments.id"),
    required("name", Text),
    required("role", Text),
    required("panels", SmallInteger),
    required("fresh_nulls", Boolean),
    required("data_key", Text),
    Column("nulls_key", Text),
    Column("question", Text),
    # JSON keeps the order of factors and the spelling of numbers, which JSONB does not.
    required("factors", JSON),
    required("spec", JSON),
    required("facts", JSON, "{}"),
    required("render_batch", Integer),
    required("images_wanted", Integer),
    document_version(),
    # What was changed for good after answers had come in.
    required("amended", ARRAY(Text), "{}"),
    # The data panels by name, if they have names.
    required("targets", JSON, "{}"),
    # Some of its responses were imported as right or wrong only.
    required("picks_unknown", Boolean, "false"),
    # The arms that may be shown it, if the study has any.
    required("arms", ARRAY(Text), "{}"),
    # The types of its nulls and its plot, and the model that simulated its data.
    Column("origin", ARRAY(Text), Computed(_ORIGIN, True)),
    # By the machine observer.
    Column("judged", Boolean, Computed("facts ->> 'machine_nulls' is not null", True)),
    UniqueConstraint("experiment_id", "name"),
    Index(None, "experiment_id", "render_batch"),
    Index(
        "lineups_scripted_idx",
        "experiment_id",
        postgresql_where=text("role in ('practice', 'check')"),
    ),
)

# The exact bytes that observers saw. Only a lineup with fresh nulls has more than variant 0.
images = Table(
    "images",
    metadata,
    owner("lineup_id", "lineups.id", primary_key=True),
    Column("variant", Integer, primary_key=True),
    required("address", Text, unique=True),
    required("data_panels", ARRAY(SmallInteger)),
    required("layout", JSON),
    required("png", LargeBinary),
    document_version(),
)

# One combination of the levels of the factors that are balanced; one row where none are.
strata = Table(
    "strata",
    metadata,
    serial_id(),
    owner("experiment_id", "experiments.id", index=True),
    required("levels", ARRAY(Text)),
)

_IN_USE = "retired_at is null and"

# Running totals, so that assignment costs the same however many responses are stored.
coverage = Table(
    "coverage",
    metadata,
    owner("lineup_id", "lineups.id", primary_key=True),
    # Null, like `wanted`, for the roles that collect no evaluations.
    Column("stratum_id", ForeignKey("strata.id", ondelete="CASCADE")),
    required("seen_as", Text),
    Column("wanted", Integer),
    # How many evaluations the stopping rule took, if it has fired.
    Column("stopped_after", Integer),
    # Responses that count, or would if the lineup had room.
    required("eligible", Integer, "0"),
    # Those, and the trials of observers at work that may yet become such.
    required("held", Integer, "0"),
    required("drawn", Integer, "0"),
    # How many of its images are used up; null unless each is shown only once.
    Column("spent", Integer),
    # Changes whenever the lineup's result may.
    required("revision", BigInteger, "0"),
    Column("shuffle", Double, nullable=False, server_default=text("random()")),
    moment("retired_at"),
    # Its rows in the export.
    required("received", Integer, "0"),
    Column("ready", Boolean, Computed(f"{_IN_USE} drawn > coalesce(spent, 0)", True)),
    Column("needy", Boolean, Computed(f"{_IN_USE} eligible < least(wanted, stopped_after)", True)),
    Index(None, "stratum_id", "held", "shuffle", postgresql_where=text("needy")),
)

# One observer's lineups: from the researcher's own table, or dealt for arms, blocks or pairs.
allocations = Table(
    "allocations",
    metadata,
    serial_id(),
    owner("experiment_id", "experiments.id"),
    required("lineup_ids", ARRAY(BigInteger)),
    required("held", Integer, "0"),
    Column("arm", Text),
    Index(None, "experiment_id", "held", "id"),
)

changes = Table(
    "changes",
    metadata,
    serial_id(),
    owner("experiment_id", "experiments.id", index=True),
    stamp("at"),
    required("field", Text),
    Column("before", JSON),
    Column("after", JSON),
)
