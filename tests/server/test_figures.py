import pytest

from webserver.templatetags.figures import probability


@pytest.mark.parametrize(
    ("value", "shown"), [(0.9, "0.900"), (0.721999, "0.7219"), (0.721511, "0.721511"), (0.72151, "0.721")]
)
def test_a_shown_probability_stays_on_its_side_of_the_threshold(value, shown):
    assert probability(value, 0.721511) == shown
