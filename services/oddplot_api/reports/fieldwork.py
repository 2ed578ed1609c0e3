"""What a report says of a whole experiment, counted by the database."""

from collections import Counter
from datetime import UTC

from pydantic import TypeAdapter
from sqlalchemy import func, select, text

from oddplot.lineups.simulated import SCENARIOS
from oddplot.report.contents import Fieldwork, Recruitment, Shown
from oddplot.report.overview import Gist, Overview
from oddplot.stats.lineup import EVALUATED_ROLES
from oddplot.store.experiments import StoredExperiment
from oddplot.store.schema.base import DOCUMENT_VERSION
from oddplot_api.results.queries import current_results

_GIST = TypeAdapter(Gist)
# An example has no trials: everyone who comes through the page sees it.
_KINDS_OF_LINEUP = text("""
    select role, origin, gist, count(*) as lineups,
        array_agg(l.id) filter (where gist is null) as new,
        case when held > 0 then true when role = 'example' then exists (
            select from observers
            where experiment_id = :experiment and not preview and token is not null
        ) else (
            select true from trials t join observers o on o.id = t.observer_id
            where t.lineup_id = l.id and not o.preview limit 1
        ) end as shown
    from lineups l
    join coverage c on c.lineup_id = l.id
    left join results r on r.lineup_id = l.id and r.version = :version
    where experiment_id = :experiment group by 1, 2, 3, shown order by min(l.id)
""").bindparams(version=DOCUMENT_VERSION)
_RECRUITMENT = text("""
    select count(*) filter (where outcome = 'completed') as completed,
        count(*) filter (where outcome = 'failed_practice') as failed_practice,
        count(*) filter (where outcome = 'study_full') as too_late,
        count(*) filter (where outcome is null and not lapsed) as at_work,
        -- Only an observer's last trial can be unanswered.
        coalesce(array_agg(coalesce((
            select t.number - (r.id is null)::int
            from trials t left join responses r using (lineup_id, observer_id)
            where t.observer_id = o.id and not o.left_out order by slot desc limit 1
        ), 0)) filter (where outcome is null and lapsed), '{}') as dropped_out_after
    from observers o where experiment_id = :experiment and not preview
""")


def survey(experiment: StoredExperiment) -> tuple[Overview, Fieldwork]:
    db, own = experiment.db, {"experiment": experiment.id}
    overview, of_shown, shown = Overview(), Overview(), Counter[Shown]()
    for kind in db.execute(_KINDS_OF_LINEUP, own).all():
        gists = Overview()
        if kind.gist:
            gists[_GIST.validate_json(kind.gist)] = kind.lineups
        elif kind.role in EVALUATED_ROLES:
            gists.update(map(Gist.of, current_results(experiment, kind.new).lineups))
        overview.update(gists)
        if kind.shown:
            of_shown.update(gists)
            nulls, plot, model = kind.origin
            nulls = nulls or (model and SCENARIOS[model].nulls["type"])
            shown[Shown(kind.role, nulls, plot, model)] += kind.lineups
    return overview, Fieldwork(
        study=experiment.study,
        state=experiment.state,
        as_of=db.execute(select(func.now())).scalar_one().astimezone(UTC),
        recruitment=Recruitment(**db.execute(_RECRUITMENT, own).mappings().one()),
        shown=shown,
        overview_of_shown=of_shown,
    )
