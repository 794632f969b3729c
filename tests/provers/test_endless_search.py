import time

from deciding import decided

from proofcheck.claims.reader import read_text
from proofcheck.kernel.language.statement import Statement
from proofcheck.provers.budget import within
from proofcheck.provers.identities.methods import algebra_of
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Proof, Search

# The braid relation has no finite Gröbner basis.
BRAID = """
dim n
matrix A, B : n x n
assume A*B*A = B*A*B
claim commute: A*B = B*A
"""


def test_a_time_slice_ends_a_completion_that_would_not_end():
    statement = Statement(read_text(BRAID)[0].statement())
    algebra = algebra_of(Proof.of(statement, Search(METHODS)))
    algebra.absorb(statement.conclusions[0])
    assert within(0.5, lambda: algebra.words.advance(longest=10**9, overlaps=10**9)) is None


def test_running_out_of_time_proves_nothing():
    assert decided(BRAID, timeout=1).verdict != "proved"


def test_an_object_with_a_finaliser_is_not_left_half_made():
    made = []

    class Handle:
        def __init__(self):
            time.sleep(0.1)
            made.append(self)

        def __del__(self):
            pass

    assert within(0.01, lambda: [Handle(), time.sleep(5)]) is None
    assert len(made) == 1
