from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapwright.core.errors import InputError
from tapwright.core.quantities import parse_duration, parse_number


@pytest.mark.parametrize(
    ("written", "seconds"),
    [("500ms", 0.5), ("2m", 120), ("1h30m", 5400), ("1.5 s", 1.5), ("30 Seconds", 30), ("0", 0), (2.5, 2.5)],
)
def test_a_duration(written, seconds):
    assert parse_duration(written) == seconds


@pytest.mark.parametrize(
    ("written", "why"),
    [
        ("5000", "ambiguous: it has no unit"),
        ("1:30", "ambiguous: it has no unit"),
        ("1,5s", "not a duration"),
        ("2 months", "not a duration"),
        ("-1s", "not a duration"),
        (True, "not a duration"),
        ("400d", "out of range"),
        (float("nan"), "out of range"),
    ],
)
def test_a_bad_duration_says_why(written, why):
    with pytest.raises(InputError, match=why):
        parse_duration(written)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("Total: $1,234.50", "1234.5"),
        ("1.234,50 €", "1234.5"),
        ("1\u202f234,5", "1234.5"),
        ("CHF 1'234.50", "1234.5"),
        ("₹12,34,567", "1234567"),
        ("١٢\u066b\u0665", "12.5"),
        ("Rs.500", "500"),
        ("0.125", "0.125"),
        ("007", "7"),
        ("Inbox (12)", "12"),
        ("Gate B-12", "12"),
        ("-$5", "-5"),
        ("$-5", "-5"),
        ("-R$ 5,50", "-5.5"),
        ("Balance: \u2212 5", "-5"),
    ],
)
def test_a_number(text, number):
    assert parse_number(text) == Decimal(number)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("1,234", "thousands or decimals"),
        ("1.234", "thousands or decimals"),
        ("Total - $5.00", "may or may not be negative"),
        ("($12.50)", "may or may not be negative"),
        ("12.50-", "may or may not be negative"),
        ("1.2K", "not written out"),
        ("1.2万", "not written out"),
        ("5½", "not written out"),
        ("2 of 3", "more than one number"),
        ("free", "no number"),
        ("1.2.3", "not a number"),
    ],
)
def test_a_number_is_never_guessed(text, why):
    with pytest.raises(InputError, match=why):
        parse_number(text)


def test_the_decimal_mark_settles_it():
    assert (parse_number("1,234", "."), parse_number("1,234", ",")) == (1234, Decimal("1.234"))


@given(st.integers(-(10**12), 10**12), st.sampled_from([",.", ".,", " ,", "'."]))
def test_a_price_reads_the_same_in_each_locale(cents, marks):
    price = Decimal(cents) / 100
    assert parse_number(f"{price:,.2f} €".translate(str.maketrans(",.", marks))) == price
