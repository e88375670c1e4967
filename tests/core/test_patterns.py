import pytest

from tapwright.core.errors import InputError
from tapwright.core.patterns import search
from tapwright.core.selector import Selector


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        (r"order #(\d{4,8})", "Order #1001"),
        (r"[\w.+-]+@([\w-]+\.)+\w{2,}", "ann+x@mail.example.org"),
        (r"(\d{1,3}\.){3}\d{1,3}", "10.0.0.1"),
        (r"(\d){8}-(\d){4}-(\d){4}-(\d){4}-(\d){12}", "12345678-1234-1234-1234-123456789012"),
        (r"\p{Han}+ [(){}]{2}", "你好 ()"),
        (r".*code.*(\d{6}).*", "Your code\nis 123456."),
        (r"\(?x\)?", "(x)"),
    ],
)
def test_an_ordinary_regex_is_accepted(pattern, text):
    assert search(Selector.parse({"regex": pattern}).regex, text, whole=True)


@pytest.mark.parametrize(
    ("pattern", "why"),
    [
        ("(a|aa)+$", "takes too long"),
        ("a{999999}", "repeats too much"),
        ("a{" + "9" * 5000 + "}", "repeats too much"),
        ("((a{99}){99}){99}", "repeats too much"),
        ("(a{999}[)]){999}", "repeats too much"),
        ("(a{999})(?i){999}", "repeats too much"),
        ("(?:" * 18 + "a" + ")+" * 18, "repeats too much"),
        ("a" * 30_000, "too long"),
        ("(?x)(a{999}) {999}", "Write it without"),
        ("(" * 5000, "not valid"),
        ("[" * 15_000, "not valid"),
        ("(?au)a", "not valid"),
    ],
    ids=lambda value: value[:20],
)
def test_a_runaway_or_broken_regex_is_refused_when_read(pattern, why):
    with pytest.raises(InputError, match=why):
        Selector.parse({"regex": pattern})


def test_a_regex_that_runs_away_only_on_the_screens_text_is_stopped():
    pattern = Selector.parse({"regex": "id (b|bb)+$"}).regex
    with pytest.raises(InputError, match="takes too long"):
        search(pattern, "id " + "b" * 80 + "!")
