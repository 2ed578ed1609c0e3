import subprocess
import sys

import pandas as pd
import pytest

import oddplot
from tests.support.files import EXAMPLES, TABLES

NULLS = {"type": "lm", "formula": "log(Volume) ~ log(Girth)"}
PLOT = {"type": "residual"}


def test_importing_the_package_loads_no_scientific_library():
    code = "import sys, oddplot; assert not {'numpy', 'pandas', 'pydantic'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_lineup_displays_itself_and_keeps_its_answer_until_asked(tmp_path):
    shown = oddplot.lineup(TABLES / "trees.csv", NULLS, PLOT)
    assert shown._repr_png_().startswith(b"\x89PNG")
    assert repr(shown) == "DrawnLineup(name='lineup')"
    assert shown.reveal()[0] in range(1, 21)

    oddplot.lineup(pd.read_csv(TABLES / "trees.csv"), NULLS, PLOT, seed=shown.seed).save(
        tmp_path / "a.png"
    )
    assert (tmp_path / "a.png").read_bytes() == shown.png


def test_a_lineup_is_saved_in_the_format_that_its_file_is_named_for(tmp_path):
    shown = oddplot.lineup(TABLES / "trees.csv", NULLS, PLOT)
    shown.save(tmp_path / "a.PDF")
    assert (tmp_path / "a.PDF").read_bytes().startswith(b"%PDF")
    with pytest.raises(oddplot.InputError, match=r"cannot be saved as \.svg"):
        shown.save(tmp_path / "a.svg")


def test_a_notebook_draws_what_a_definition_file_does(tmp_path):
    (tmp_path / "trees.csv").write_bytes((TABLES / "trees.csv").read_bytes())
    entry = {"name": "trees", "dataset": "trees.csv", "nulls": NULLS, "plot": PLOT}
    (tmp_path / "study.yaml").write_text(str({"seed": 7, "lineups": [entry]}))
    shown = oddplot.lineup(EXAMPLES / "data" / "trees.csv", NULLS, PLOT, seed=7, name="trees")
    assert oddplot.render(tmp_path / "study.yaml")["trees"].png == shown.png


def test_a_rorschach_of_draws_takes_data_frames():
    data = pd.DataFrame({"y": [1.0, 2, 4, 8]})
    nulls = {
        "type": "draws",
        "column": "y",
        "dataset": pd.DataFrame([[k, 2, 3, k * k] for k in range(9)]),
    }
    assert oddplot.rorschach(data, nulls, {"type": "ecdf", "x": "y"}, panels=9).reveal() == []


def test_binned_groups_are_labels_and_rows_outside_the_bins_are_left_out():
    trees = pd.read_csv(TABLES / "trees.csv")
    trees["size"] = pd.cut(trees["Height"], [70, 80, 90])
    nulls, plot = {"type": "permute", "column": "size"}, {"type": "box", "x": "size", "y": "Volume"}

    binned, complete = (oddplot.lineup(t, nulls, plot).facts for t in (trees, trees.dropna()))

    assert binned.conventional_p == complete.conventional_p is not None


def test_bad_input_names_its_field():
    with pytest.raises(oddplot.InputError, match="data: should be a pandas data frame"):
        oddplot.lineup({"Volume": [1, 2, 3]}, NULLS, PLOT)
    with pytest.raises(oddplot.InputError, match="evaluations: must be 1 or more"):
        oddplot.analyze("responses.csv", evaluations=0)
    with pytest.raises(oddplot.InputError, match=r"plot\.x: no column 'Age'"):
        oddplot.lineup(TABLES / "trees.csv", NULLS, {"type": "residual", "x": "Age"})


def test_a_data_frame_of_responses_is_analysed():
    responses = pd.DataFrame(
        {"observer": [1, 2, 3], "lineup": "a", "panels": 20, "data_panel": 7, "choice": 7}
    )
    [result] = oddplot.analyze(responses, method="majumder")
    assert result.p_value == pytest.approx(0.05**3)


def shuffle(frame, rng):
    frame["Volume"] = rng.permutation(frame["Volume"])
    return frame


def dots(ax, frame):
    ax.scatter(frame["Girth"], frame["Volume"])


@pytest.mark.parametrize("nulls", [shuffle, {"type": "permute", "column": "Volume"}, NULLS])
@pytest.mark.parametrize("plot", [dots, {"type": "scatter", "x": "Girth", "y": "Volume"}])
def test_functions_and_mappings_mix_and_give_every_panels_rows(nulls, plot):
    trees = pd.read_csv(TABLES / "trees.csv").assign(note=None).set_axis([7] * 31)
    untouched = trees.copy()

    shown = oddplot.lineup(trees, nulls, plot, panels=6)

    panels = dict(list(shown.data().groupby(".sample")))
    same = [n for n, rows in panels.items() if rows["Volume"].tolist() == trees["Volume"].tolist()]
    assert list(panels) == [1, 2, 3, 4, 5, 6]
    assert same == shown.reveal()
    assert (shown.data().dtypes[trees.columns] == trees.dtypes).all()
    assert trees.equals(untouched)
    assert oddplot.lineup(trees, nulls, plot, panels=6, seed=shown.seed).png == shown.png


def test_the_rows_are_those_that_were_drawn():
    drawn = []

    def recording(ax, frame):
        drawn.append(frame["Volume"].tolist())
        dots(ax, frame)

    def careless(frame, rng):
        return frame.sample(20)

    rows = oddplot.lineup(TABLES / "trees.csv", careless, recording, panels=4).data()
    assert sorted(rows.groupby(".sample")["Volume"].agg(list)) == sorted(drawn)


def test_the_rows_of_one_of_our_plots_draw_the_same_image_again(tmp_path):
    shown = oddplot.lineup(TABLES / "trees.csv", NULLS, "residual")
    shown.data().to_parquet(tmp_path / "panels.parquet")
    entry = {"name": "again", "panel_data": {"dataset": "panels.parquet"}, "plot": PLOT}
    (tmp_path / "study.yaml").write_text(str({"lineups": [entry]}))
    assert oddplot.render(tmp_path / "study.yaml")["again"].png == shown.png


def test_shuffled_cells_keep_their_types_and_incomplete_rows_are_left_out():
    sizes = pd.Categorical(["small", "large", None, "small", "large"], ["small", "large"])
    frame = pd.DataFrame({"size": sizes, "y": [1, 2, 3, 4, 5]})
    nulls, plot = {"type": "permute", "column": "size"}, {"type": "jitter", "x": "size", "y": "y"}

    rows = oddplot.lineup(frame, nulls, plot).data()

    assert rows["size"].dtype == sizes.dtype
    assert rows["y"].tolist() == [1, 2, 4, 5] * 20


@pytest.mark.parametrize(
    ("nulls", "message"),
    [
        (lambda frame, rng: frame["Volume"], "nulls: should return a data frame, not Series"),
        (lambda frame, rng: frame.assign(extra=1), "nulls: .* differ in 'extra'"),
        (lambda frame, rng: frame, "plot: every panel is the same"),
    ],
)
def test_a_function_that_makes_no_nulls_is_refused(nulls, message):
    with pytest.raises(oddplot.InputError, match=message):
        oddplot.lineup(TABLES / "trees.csv", nulls, {"type": "histogram", "x": "Volume"})


def test_a_guess_says_what_it_means():
    shown = oddplot.lineup(TABLES / "trees.csv", NULLS, "residual")
    [answer] = shown.reveal()
    other = answer % 20 + 1

    assert shown.guess(answer)
    assert shown.guess(answer).p_value == 0.05
    assert shown.guess(other, answer).p_value == 0.1
    assert not shown.guess(other)
    assert repr(shown.guess(other)).startswith(f"Panel {other} is a null")
    assert oddplot.rorschach(TABLES / "trees.csv", NULLS, "qq").guess(1).p_value is None
    with pytest.raises(oddplot.InputError, match="from 1 to 20"):
        shown.guess(21)


@pytest.mark.parametrize(("in_r", "ours"), [("norm", "normal"), ("exp", "exponential")])
def test_families_may_have_their_names_in_r(in_r, ours):
    def draw(family):
        nulls = {"type": "dist", "column": "Volume", "family": family}
        return oddplot.lineup(TABLES / "trees.csv", nulls, {"type": "qq", "x": "Volume"}, seed=1)

    assert draw(in_r).png == draw(ours).png


def test_the_first_lineups_do_not_wait_for_scipy():
    program = f"""
import sys, pandas, oddplot
rows = pandas.DataFrame(dict(x=range(9), y=range(9)))
shown = oddplot.lineup(rows, dict(type="permute", column="y"), dict(type="scatter", x="x", y="y"))
oddplot.lineup(rows, dict(type="lm", formula="y ~ log1p(x)"), "residual")
oddplot.render({str(EXAMPLES / "survey.yaml")!r})
print("scipy" in sys.modules, shown.facts.conventional_test)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False t\n"
