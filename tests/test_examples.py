import runpy
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples"


def output_of(name, capsys):
    runpy.run_path(str(EXAMPLES / name), run_name="__main__")
    return capsys.readouterr().out


def test_the_guard_patrols_arms_itself_chases_and_patrols_again(capsys):
    before, after = output_of("guard.py", capsys).split("fetch_sword(sword), attack(intruder)")
    assert before.count("patrol(gate), patrol(tower)") >= 2
    assert "patrol(gate), patrol(tower)" in after
    assert "driven off" in after
