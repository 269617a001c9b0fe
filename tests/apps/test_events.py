import clang_dsl
from clang_dsl.apps import console
from clang_dsl.errors import CdotError, Source, Span
from clang_dsl.host import Host
from clang_dsl.interpreter.plan import AutoChoice
from clang_dsl.messages import Caution, CautionKind, Note, Table


def test_quiet_prints_only_cautions_and_reports(capsys):
    host = Host(console.show_essential)
    host.say("a note")
    host.say(Table("unasked", ["a"], [[1]], is_essential=False))
    host.say(Caution(CautionKind.UNSTABLE, "cluster 2 is unstable"))
    host.say(Table("asked", ["a"], [[1]]))
    assert capsys.readouterr().err == "caution: cluster 2 is unstable\nasked\n  a\n  1\n"
    assert host.events[0] == Note("a note")


def test_auto_reports_its_steps_with_the_c_that_it_found():
    result = clang_dsl.run("data iris; cluster auto")
    choice = result.state.host.events[-1]
    assert isinstance(choice, AutoChoice)
    assert choice.steps[-1].options["c"] == result.scores["c"]


def test_only_the_labels_of_an_error_are_coloured(monkeypatch, capsys):
    monkeypatch.setattr(console, "has_colour", lambda: True)
    console.show_error(CdotError("bad", Span(Source("error:.cdot", "a"), 0, 1), ["mend it"]))
    first, *_, last = capsys.readouterr().err.splitlines()
    assert first == "error:.cdot:1:1: \x1b[1;31merror:\x1b[0m bad"
    assert last == "\x1b[36mhint:\x1b[0m mend it"
