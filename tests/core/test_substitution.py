from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapwright.core.errors import InputError
from tapwright.core.patterns import search
from tapwright.core.references import REFERENCE, inert, secret
from tapwright.core.selector import Selector
from tapwright.core.substitution import bind
from tapwright.tools.action import parse_action

FRAGMENTS = ["${b}", "$${b}", "${secret.X}", "\\1", ".*", "&x=1", "#", "%41", "+", " ", "é", "\n", "("]
VALUES = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=4), min_size=1).map("".join).map(inert)


@given(VALUES)
def test_a_value_is_substituted_once(value):
    assert bind("<${a}|$${a}>", {"a": value, "b": "twice"}) == f"<{value}|${{a}}>"


@given(VALUES)
def test_a_value_is_text_in_a_regex(value):
    pattern = bind(Selector.parse({"regex": r"${a}(\d)"}), {"a": value}).regex
    assert search(pattern, f"{value}7", whole=True).groups() == ("7",)


@given(VALUES, st.sampled_from(["${site}/find?q=${a}&n=1", "${find}q=${a}&n=1"]))
def test_a_value_is_text_in_a_query(value, template):
    variables = {"a": value, "site": "http://shop.test", "find": "http://shop.test/find?"}
    url = urlsplit(bind(parse_action({"open": template}), variables).open.app)
    assert (url.netloc, parse_qs(url.query, keep_blank_values=True)) == (
        "shop.test",
        {"q": [value], "n": ["1"]},
    )


@pytest.mark.parametrize("template", ["${secret.X}", "${ secret.X }", secret("X"), "${passed}"])
def test_an_authors_secret_is_a_reference(template):
    assert bind(template, {"passed": secret("X")}) == secret("X")


@pytest.mark.parametrize("cut", range(1, len(secret("X"))))
def test_two_values_cannot_join_into_a_reference(cut):
    assert not REFERENCE.search(bind("${a}${b}", {"a": secret("X")[:cut], "b": secret("X")[cut:]}))


def test_parts_of_a_variable():
    variables = {"rows": [{"name": "Tea"}, {"name": "Jam", "n": 2}]}
    assert bind("${rows.0.name} ${rows.-1.n} ${rows.0}", variables) == 'Tea 2 {"name": "Tea"}'
    with pytest.raises(InputError, match='Did you mean "name"'):
        bind("${rows.0.nmae}", variables)
    with pytest.raises(InputError, match='no part "2"'):
        bind("${rows.2}", variables)
