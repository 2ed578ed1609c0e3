"""The first tables. Like every migration, it must not change once released."""

from datetime import datetime

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0001"
down_revision = None


def _stamp(name: str) -> sa.Column[datetime]:
    now = sa.text("clock_timestamp()")
    return sa.Column(name, sa.DateTime(timezone=True), server_default=now, nullable=False)


def upgrade() -> None:
    op.create_table(
        "api_keys",
        sa.Column("id", sa.BigInteger(), sa.Identity(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=False),
        sa.Column("read_only", sa.Boolean(), nullable=False),
        _stamp("created_at"),
        sa.Column("revoked_at", sa.DateTime(timezone=True)),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("digest"),
    )
    op.create_table(
        "datasets",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("parquet", sa.LargeBinary(), nullable=False),
        sa.Column("summary", postgresql.JSON(), nullable=False),
        _stamp("created_at"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "experiments",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("study", postgresql.JSONB(), nullable=False),
        sa.Column("seed", sa.BigInteger(), nullable=False),
        sa.Column("state", sa.Text(), server_default="rendering", nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("study_code", sa.Text(), nullable=False),
        sa.Column("preview_code", sa.Text(), nullable=False),
        sa.Column("idempotency_key", sa.Text()),
        sa.Column("definition_digest", sa.Text(), nullable=False),
        sa.Column("test_slots", sa.Integer(), nullable=False),
        sa.Column("min_picks", sa.SmallInteger(), nullable=False),
        sa.Column("max_picks", sa.SmallInteger(), nullable=False),
        sa.Column("screens_observers", sa.Boolean(), nullable=False),
        sa.Column("observers_needed", sa.Integer(), nullable=False),
        _stamp("created_at"),
        sa.Column("closed_at", sa.DateTime(timezone=True)),
        sa.CheckConstraint(
            "state in ('rendering', 'open', 'paused', 'closed', 'failed')",
            name=op.f("experiments_state"),
        ),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("idempotency_key"),
        sa.UniqueConstraint("preview_code"),
        sa.UniqueConstraint("study_code"),
    )
    op.create_table(
        "pictures",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("png", sa.LargeBinary(), nullable=False),
        _stamp("created_at"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "allocations",
        sa.Column("id", sa.BigInteger(), sa.Identity(), nullable=False),
        sa.Column("experiment_id", sa.Text(), nullable=False),
        sa.Column("lineup_ids", postgresql.ARRAY(sa.BigInteger()), nullable=False),
        sa.Column("held", sa.Integer(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(["experiment_id"], ["experiments.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(
        "allocations_experiment_id_held_id_idx", "allocations", ["experiment_id", "held", "id"]
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.BigInteger(), sa.Identity(), nullable=False),
        sa.Column("experiment_id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.Column("wanted", sa.Boolean(), server_default="true", nullable=False),
        sa.Column("attempts", sa.Integer(), server_default="0", nullable=False),
        _stamp("run_after"),
        sa.Column("published_at", sa.DateTime(timezone=True)),
        sa.Column("error", sa.Text()),
        sa.Column("failed_at", sa.DateTime(timezone=True)),
        sa.ForeignKeyConstraint(["experiment_id"], ["experiments.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("experiment_id", "kind", "part"),
    )
    op.create_table(
        "lineups",
        sa.Column("id", sa.BigInteger(), sa.Identity(), nullable=False),
        sa.Column("experiment_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("panels", sa.SmallInteger(), nullable=False),
        sa.Column("fresh_nulls", sa.Boolean(), nullable=False),
        sa.Column("data_key", sa.Text(), nullable=False),
        sa.Column("nulls_key", sa.Text()),
        sa.Column("question", sa.Text()),
        sa.Column("factors", postgresql.JSON(), nullable=False),
        sa.Column("spec", postgresql.JSON(), nullable=False),
        sa.Column("facts", postgresql.JSON(), server_default="{}", nullable=False),
        sa.Column("render_batch", sa.Integer(), nullable=False),
        sa.Column("images_wanted", sa.Integer(), nullable=False),
        sa.Column("k_raised", sa.Boolean(), server_default="false", nullable=False),
        sa.ForeignKeyConstraint(["experiment_id"], ["experiments.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("experiment_id", "name"),
    )
    op.create_index(
        "lineups_experiment_id_render_batch_idx", "lineups", ["experiment_id", "render_batch"]
    )
    op.create_index(
        "lineups_scripted_idx",
        "lineups",
        ["experiment_id"],
        postgresql_where=sa.text("role in ('practice', 'check')"),
    )
    op.create_table(
        "models",
        sa.Column("experiment_id", sa.Text(), nullable=False),
        sa.Column("document", sa.Text(), nullable=False),
        sa.Column("as_of", sa.DateTime(timezone=True), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["experiment_id"], ["experiments.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("experiment_id"),
    )
    op.create_table(
        "observers",
        sa.Column("id", sa.BigInteger(), sa.Identity(), nullable=False),
        sa.Column("experiment_id", sa.Text(), nullable=False),
        sa.Column("external_id", sa.Text()),
        sa.Column("preview", sa.Boolean(), server_default="false", nullable=False),
        sa.Column("token", sa.Text()),
        sa.Column("platform_fields", postgresql.JSONB(), server_default="{}", nullable=False),
        sa.Column("personal_answers", postgresql.JSONB(), server_default="{}", nullable=False),
        sa.Column("consent_version", sa.Text()),
        sa.Column("script", postgresql.ARRAY(sa.BigInteger()), server_default="{}", nullable=False),
        sa.Column("practice_slots", sa.Integer(), server_default="0", nullable=False),
        sa.Column("allocation_id", sa.BigInteger()),
        sa.Column("standing", sa.Text(), nullable=False),
        sa.Column("passed_at", sa.DateTime(timezone=True)),
        sa.Column("excluded_reason", sa.Text()),
        sa.Column("lapsed", sa.Boolean(), server_default="false", nullable=False),
        sa.Column(
            "counts",
            sa.Boolean(),
            sa.Computed(
                "not preview and excluded_reason is null and standing in ('pending', 'passed')"
                " and standing = 'passed'",
                persisted=True,
            ),
        ),
        sa.Column(
            "holds",
            sa.Boolean(),
            sa.Computed(
                "not preview and excluded_reason is null and standing in ('pending', 'passed')"
                " and not lapsed",
                persisted=True,
            ),
        ),
        sa.Column("outcome", sa.Text()),
        sa.Column("completion_code", sa.Text()),
        _stamp("arrived_at"),
        _stamp("resumed_at"),
        sa.Column("finished_at", sa.DateTime(timezone=True)),
        sa.Column("erased_at", sa.DateTime(timezone=True)),
        sa.CheckConstraint(
            "outcome in ('completed', 'failed_practice')", name=op.f("observers_outcome")
        ),
        sa.CheckConstraint(
            "standing in ('pending', 'passed', 'failed_checks', 'too_fast', 'failed_practice',"
            " 'withdrawn')",
            name=op.f("observers_standing"),
        ),
        sa.ForeignKeyConstraint(["experiment_id"], ["experiments.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("experiment_id", "preview", "external_id"),
        sa.UniqueConstraint("token"),
    )
    op.create_index(
        "observers_at_work_idx",
        "observers",
        ["experiment_id"],
        postgresql_where=sa.text("outcome is null and not lapsed"),
    )
    op.create_table(
        "strata",
        sa.Column("id", sa.BigInteger(), sa.Identity(), nullable=False),
        sa.Column("experiment_id", sa.Text(), nullable=False),
        sa.Column("levels", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.ForeignKeyConstraint(["experiment_id"], ["experiments.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("strata_experiment_id_idx", "strata", ["experiment_id"])
    op.create_table(
        "coverage",
        sa.Column("lineup_id", sa.BigInteger(), nullable=False),
        sa.Column("stratum_id", sa.BigInteger()),
        sa.Column("seen_as", sa.Text(), nullable=False),
        sa.Column("wanted", sa.Integer()),
        sa.Column("stopped_after", sa.Integer()),
        sa.Column("eligible", sa.Integer(), server_default="0", nullable=False),
        sa.Column("held", sa.Integer(), server_default="0", nullable=False),
        sa.Column("drawn", sa.Integer(), server_default="0", nullable=False),
        sa.Column("spent", sa.Integer()),
        sa.Column("revision", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("shuffle", sa.Double(), server_default=sa.text("random()"), nullable=False),
        sa.Column("ready", sa.Boolean(), sa.Computed("drawn > coalesce(spent, 0)", persisted=True)),
        sa.Column(
            "needy",
            sa.Boolean(),
            sa.Computed("eligible < least(wanted, stopped_after)", persisted=True),
        ),
        sa.ForeignKeyConstraint(["lineup_id"], ["lineups.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["stratum_id"], ["strata.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("lineup_id"),
    )
    op.create_index(
        "coverage_stratum_id_held_shuffle_idx",
        "coverage",
        ["stratum_id", "held", "shuffle"],
        postgresql_where=sa.text("needy"),
    )
    op.create_table(
        "images",
        sa.Column("lineup_id", sa.BigInteger(), nullable=False),
        sa.Column("variant", sa.Integer(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("data_panels", postgresql.ARRAY(sa.SmallInteger()), nullable=False),
        sa.Column("layout", postgresql.JSON(), nullable=False),
        sa.Column("png", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["lineup_id"], ["lineups.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("lineup_id", "variant"),
        sa.UniqueConstraint("address"),
    )
    op.create_table(
        "results",
        sa.Column("lineup_id", sa.BigInteger(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("tally", postgresql.JSON(), nullable=False),
        sa.Column("excluded_turn", sa.Integer()),
        sa.Column("result", postgresql.JSON(), nullable=False),
        _stamp("computed_at"),
        sa.ForeignKeyConstraint(["lineup_id"], ["lineups.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("lineup_id"),
    )
    op.create_table(
        "trials",
        sa.Column("lineup_id", sa.BigInteger(), nullable=False),
        sa.Column("observer_id", sa.BigInteger(), nullable=False),
        sa.Column("variant", sa.Integer(), server_default="0", nullable=False),
        sa.Column("id", sa.Uuid(), server_default=sa.text("gen_random_uuid()"), nullable=False),
        sa.Column("slot", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("reloads", sa.Integer(), server_default="0", nullable=False),
        _stamp("issued_at"),
        sa.ForeignKeyConstraint(
            ["lineup_id", "variant"], ["images.lineup_id", "images.variant"], ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["observer_id"], ["observers.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("lineup_id", "observer_id"),
        sa.UniqueConstraint("observer_id", "slot"),
    )
    op.create_table(
        "responses",
        sa.Column("lineup_id", sa.BigInteger(), nullable=False),
        sa.Column("observer_id", sa.BigInteger(), nullable=False),
        sa.Column("id", sa.BigInteger(), sa.Identity(), nullable=False),
        sa.Column("choice", postgresql.ARRAY(sa.SmallInteger()), nullable=False),
        sa.Column("response_ms", sa.Integer()),
        sa.Column("confidence", sa.Text()),
        sa.Column("reason", sa.Text()),
        sa.Column("measurements", postgresql.JSONB()),
        _stamp("received_at"),
        sa.ForeignKeyConstraint(
            ["lineup_id", "observer_id"],
            ["trials.lineup_id", "trials.observer_id"],
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("lineup_id", "observer_id"),
    )
