"""What a paper needs: a measure that does not drift, settings, results by instance, and figures."""

from dataclasses import replace
from math import inf
from xml.etree import ElementTree

import pytest

from compare import bench, load_results, write_report
from compare.studies.analysis.results import Results
from compare.studies.report import instances, latex, notes, tables
from compare.studies.store.records import read_store
from problems import InputError
from tests.compare.studies.helpers import invent, named, read_results, timed


def on(engine, name, seconds, cpu=None, **details):
    run = timed(name, seconds, details=details)
    times = {**run.seconds, "cpu": cpu or run.seconds["cpu"]}
    return replace(run, identity=f"{engine}|{name}", seconds=times)


def ranks(db, *view):
    with read_store(db) as store:
        rows = tables.standings(Results(store, *view).suites[0]).data()[1]
    return [(row[0], row[-2]) for row in rows[:-1]]


def test_each_measure_ranks_by_itself(db):
    runs = {
        "a": [on("cpsat", "a", 4, cpu=1, deterministic_time=30)],
        "b": [on("cpsat", "b", 2, deterministic_time=10)],
        "c": [inf],
        "referee": [on("classic", "referee", 3)],
    }
    invent(db, runs)
    assert ranks(db, "time") == [("b", 2), ("referee", 3), ("a", 4), ("c", 20)]
    assert ranks(db, "cpu") == [("a", 1), ("b", 2), ("referee", 3), ("c", 20)]
    assert ranks(db, "work", ["a", "b", "c"]) == [("b", 10), ("a", 30), ("c", 60)]
    with pytest.raises(InputError, match="only within one engine"):
        ranks(db, "work")
    with pytest.raises(InputError, match="referee tells no work"):
        ranks(db, "work", "referee")
    assert "was busy" in " ".join(notes.caveats(read_results(db)))


def test_work_is_refused_before_any_run_on_two_engines(db):
    suite = {"problem": "domination", "sizes": 2, "methods": ["cpsat", "mip"]}
    with pytest.raises(InputError, match="only within one engine"):
        bench({"measure": "work", "suite": [suite]}, db)
    assert not db.exists()


def test_a_method_that_is_left_out_still_refutes(cli, db):
    invent(db, {"a": [timed("a", 1, 2)], "referee": [1]})
    said = cli("report", db, "--only", "a").stdout
    assert "a (refuted)" in said and "\nreferee" not in said


def test_differences_of_settings_are_said_unless_the_names_show_them(db):
    runs = {
        "a": [on("cpsat", "a", 1, parameters={"cuts": 2, "random_seed": 1, "same": 1})],
        "b[probe=true]": [on("cpsat", "b", 1, parameters={"probe": True, "same": 1})],
        "c": [on("mip", "c", 1, parameters={"other": 1})],
    }
    assert list(notes.differences_in_settings(read_results(invent(db, runs)).suites[0])) == [
        "The methods on cpsat differ in their settings: "
        "a with cuts=2; b[probe=true] with the defaults."
    ]


def test_results_by_instance(db):
    late = timed("b", 10, 5, status="feasible", bound=1, details={"root_bound": 0.5, "nodes": 7})
    runs = {"a": [2, 1], "b": [late, 3], "c": [3, 3], "d": [3, 3]}
    invent(db, runs, boards=["in/n10.tsp", "in/n9.tsp"])
    table = instances.results(read_results(db).suites[0])
    first, second = named(table)
    assert (first["instance"], second["instance"], second["a time (s)"]) == ("n9", "n10", 2)
    parts = ("value", "bound", "gap (%)", "root bound", "nodes", "time (s)")
    assert [second[f"b {part}"] for part in parts] == [5, 1, 80, 0.5, 7, "time-out"]
    text = latex.tabulars(table)
    assert text.count("toprule") == 2 and r"\multicolumn{6}{c}{b}" in text
    assert text.count("textbf") == 2 and r"\textbf{2.00}" in text


def test_a_figure_has_its_width_and_one_plot(db, tmp_path):
    invent(db, {"a": [1, 2], "b": [2, 3]})
    figures = list(write_report(db, tmp_path, figure_width=3).parent.glob("*.svg"))
    assert len(figures) == 4
    for file in figures:
        assert ElementTree.parse(file).getroot().get("width") == "216pt"
        assert file.read_text().count('id="axes_') == 1


def test_models_under_equal_parameters_ranked_by_work(cli, db):
    suite = {"problem": "cut", "family": "planted", "sizes": 4}
    models = ["cpsat.tree", "cpsat.circuit"]
    equal = {"method": models, "grid": {"presets": False, "linearization_level": 2}}
    bench({"suite": [{**suite, "methods": [*models, "cpsat.basic"]}]}, db)
    assert "use_objective_lb_search=true; cpsat.basic with" in cli("report", db).stderr
    bench({"measure": "work", "suite": [{**suite, "methods": [equal]}]}, db)
    done, runs = cli("report", db), load_results(db)
    assert "PAR2 (work)" in done.stdout and "border=true" in done.stdout
    assert "differ" not in done.stderr and runs.presolved_variables[0] < runs.variables[0]
    assert runs.parameters[0] == {"num_workers": 1, "random_seed": 0, "linearization_level": 2}
    assert runs.global_constraints.astype(bool).tolist() == [False, True]
    assert "root bound of cpsat.circuit" in done.stdout
