import pytest

from printer_char.cli.advice import advice_facts


def advice(error, repeats, **others):
    validation = {"de00": {"mean": error}, "repeatability": repeats}
    record = {"cross_validation": validation, "suspects": [], "audit": {"violations": 0}}
    return dict(advice_facts(record | others))


@pytest.mark.parametrize(
    ("error", "repeats", "remaining", "limit", "step"),
    [
        (0.35, 0.38, None, "noise", "gain little"),
        (0.35, 0.38, 0.33, "noise", "gain little"),
        (0.9, 0.38, None, "the number of patches", "chart --model"),
        (0.5, 0.38, 0.3, "the sheet's unevenness", "report maps"),
        (0.5, None, None, "unknown", "study"),
        (0.5, 0.0, None, "unknown", "study"),
    ],
)
def test_the_limit_and_its_remedy(error, repeats, remaining, limit, step):
    found = advice(error, repeats, unevenness=remaining and {"remaining": remaining})
    assert found["Limited by"].startswith(limit)
    assert step in found["Next"]


def test_faults_come_before_any_remedy():
    assert "--replace" in advice(0.9, 0.38, suspects=["17"])["Next"]
    assert "reversals" in advice(0.9, 0.38, audit={"violations": 3})["Next"]
