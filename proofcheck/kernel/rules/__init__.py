"""The rules of inference, by the names that certificates use."""

from ..steps import Rule
from . import (
    algebra,
    analysis,
    asymptotics,
    calculus,
    enclosure,
    lemmas,
    logic,
    means,
    pieces,
    recurrences,
)

RULES: dict[str, Rule] = {
    "known": logic.known,
    "domain": logic.domain,
    "cases": logic.cases,
    "alternatives": logic.alternatives,
    "generalise": logic.generalise,
    "specialise": logic.specialise,
    "witness": logic.witness,
    "obtain": logic.obtain,
    "definition": logic.definition,
    "eigenvalues": logic.eigenvalues,
    "algebra": algebra.algebra,
    "congruence": algebra.congruence,
    "unfold": algebra.unfold,
    "linearity": means.linearity,
    "textbook": lemmas.textbook,
    "lemma": lemmas.lemma,
    "induction": analysis.induction,
    "monotone": analysis.monotone,
    "differentiate": calculus.differentiate,
    "box": analysis.box,
    "evaluate": enclosure.evaluate,
    "pieces": pieces.pieces,
    "root": pieces.root,
    "adjoint": recurrences.adjoint,
    "asymptotic": asymptotics.asymptotic,
}
