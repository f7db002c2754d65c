from benchmarks import learning
from benchmarks.learning import Run


def test_the_drop_in_harm_needs_memory():
    learners, forgetful = learning.play(3, "learners"), learning.play(3, "forgetful")
    assert learners.second <= learning.TARGET * learners.first > 0
    assert forgetful.second > learners.second


def test_a_drop_that_the_control_shares_is_a_miss(monkeypatch, capsys):
    monkeypatch.setattr(learning, "play", lambda seed, *_: Run(10 + seed % 3, 1, 0))
    assert learning.main(["--seeds", "3"]) == 1
    assert "11.0 (10.0 to 12.0)" in capsys.readouterr().out
