"""The rules of inference, by the names that certificates use."""

from ..steps import Rule
from . import algebra, enclosure, lemmas, logic

RULES: dict[str, Rule] = {
    "known": logic.known,
    "domain": logic.domain,
    "cases": logic.cases,
    "generalise": logic.generalise,
    "specialise": logic.specialise,
    "eigenvalues": logic.eigenvalues,
    "algebra": algebra.algebra,
    "congruence": algebra.congruence,
    "unfold": algebra.unfold,
    "textbook": lemmas.textbook,
    "lemma": lemmas.lemma,
    "evaluate": enclosure.evaluate,
}
