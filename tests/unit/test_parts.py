import pytest

from streamfuse import parts
from streamfuse.corpus.formats import FORMATS
from streamfuse.errors import InputError
from streamfuse.front_ends import FRONT_ENDS, training_front_end
from streamfuse.likelihoods import LIKELIHOODS
from streamfuse.studies import STUDIES


@pytest.mark.parametrize(
    ("kind", "title", "some"),
    [
        (LIKELIHOODS, "likelihood", {"gaussian", "soft-mask"}),
        (FRONT_ENDS, "front end", {"mfcc", "ratemap"}),
        (FORMATS, "format", {"grid", "table"}),
        (STUDIES, "study", {"joshi", "zhang"}),
    ],
)
@pytest.mark.parametrize("name", ["unheard-of", "", "__init__"])
def test_an_unknown_part_is_an_error_that_names_the_known_ones(kind, title, some, name):
    with pytest.raises(InputError, match=f"no {title} '{name}'") as caught:
        kind[name]
    assert some <= set(kind.names)
    assert all(known in str(caught.value) for known in kind.survey)


def test_an_unknown_model_has_no_front_end():
    with pytest.raises(InputError, match="'plp'"):
        training_front_end("plp")


def test_only_a_part_that_is_asked_for_counts_as_used(monkeypatch):
    monkeypatch.setattr(parts, "used_modules", set())
    monkeypatch.setattr(parts, "kinds", [])
    likelihoods = parts.Parts("streamfuse.likelihoods", "LIKELIHOOD")
    assert likelihoods["soft-mask"] is likelihoods.survey["soft-mask"]
    assert parts.used_modules == {"streamfuse.likelihoods.soft_mask"}
