from deciding import decided

from proofcheck.claims.reader import read_text
from proofcheck.kernel.language.statement import Statement
from proofcheck.provers.identities.methods import algebra_of
from proofcheck.provers.methods import METHODS
from proofcheck.provers.proof import Proof, Search
from proofcheck.provers.work import within

# The braid relation has no finite Gröbner basis.
BRAID = """
dim n
matrix A, B : n x n
assume A*B*A = B*A*B
claim commute: A*B = B*A
"""


def test_an_allowance_ends_a_completion_that_would_not_end():
    statement = Statement(read_text(BRAID)[0].statement())
    algebra = algebra_of(Proof.of(statement, Search(METHODS)))
    algebra.absorb(statement.conclusions[0])
    assert within(100_000, lambda: algebra.words.advance(longest=10**9, overlaps=10**9)) is None


def test_running_out_of_time_proves_nothing():
    assert decided(BRAID, timeout=1).verdict != "proved"
