"""Whether a sentence assumes each of its formulas, claims it, or only mentions it.

A cue word sets the force of what follows, and each has a reach: "let" governs a list of formulas,
"for" and "with" only what is close, and none governs a display once it has had its formula.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto

from ..formulas.statements import Chain, Piece
from ..formulas.tree import parts
from .names import name_of


class Force(Enum):
    INTRODUCED = auto()  # "let", "define"
    ASSUMED = auto()  # "suppose"
    ATTACHED = auto()  # "where", "with"
    CONDITION = auto()  # "if"
    QUANTIFIED = auto()  # "for all"
    EXISTING = auto()  # "for some"
    STATED = auto()  # there is no cue
    CLAIMED = auto()  # "hence", "we get"
    REASON = auto()  # "since", "using"
    MENTIONED = auto()  # a goal, or one side of an equivalence

    @property
    def is_given(self) -> bool:
        return self not in (Force.STATED, Force.CLAIMED, Force.REASON, Force.MENTIONED)


# The first pattern that ends at a word names the method of `_Clauses` that takes it.
_CUES = {
    "equivalence": r"only if|iff|only when",
    "ease": r"(easy|straightforward|simple|hard|difficult|possible) to (check|show|verify|prove)",
    "goal": (
        r"(wants?|wish|needs?|like|aim|try|trying|going|suffices?|sufficient|remains|enough|hope"
        r"|(goal|aim|plan|strategy|idea) is|able) to|(will|shall|we'll|must|us|now|first|next|to)"
        r" (show|prove|establish|verify|check)|we (want|need|claim|prove|show)|whether|we say"
        r"|is called"
        r"|and (show|prove)|(to|by) (showing|proving)"
        r"|said to|implied by|reduces to|would|should|might|ideally|unless|not (true|hold|imply)"
        r"|(not|n't|never|no longer) (\w+ )?(assume|require|suppose)d?"
        r"|(without|instead of|rather than|avoids?) (assuming|requiring)"
        r"|(they|works?|papers?|analyses|authors|citation) (\w+ )?(assume|require)[ds]?"
    ),
    "filler": r"let us|with (probability|respect|high)|for (example|instance|now)|as (follows|in)"
    r"|(this|that|which|either|any|each|the latter|the former) case",
    "introduction": (
        r"let|define|defining|defined (as|by|via|through|to)|(we|us|and) denote|denoting|introduce"
        r"|(?<!is )(?<!are )(?<!as )given by|^denote|initiali[sz]e"
        r"|(use|using|adopt) the (following )?(shorthands?|notations?|abbreviations?)"
    ),
    "choice": (
        r"letting|setting|choos(e|ing)|chosen|select(ing)?|pick(ing)?|fix(ing)?|tak(e|ing)"
        r"|consider|(^|we |us |and |, |now |then )(set|put|given)|substituting|plugging"
    ),
    "where": r"where|we (have )?assumed",
    "assumption": (
        r"suppose|supposing|assumes?|assuming|assumed|requires?|subject to|loss of generality"
        r"|we (could|may) have|w\.?l\.?o\.?g\.?|following (\w+ )?assumptions?"
        r"|under the assumption that"
    ),
    "restriction": r"such that|s\.t\.?|satisf(y|ies|ying)|obeys?",
    "restatement": r"i\.e\.?|that is|namely|meaning|in the sense",
    "purpose": r"so that",
    "existence": r"there (always )?(is|are|exists?)|for some",
    "reason": (
        r"since|because|using|uses?|used|due to|follows? (from|by)|(together|this|combined|along)"
        r" with|fact that|recall(ing)?|noting|noticing|by|from|as"
    ),
    "attachment": r"with",
    "condition": r"if|when|whenever|provided|(as|so) long as|case",
    "quantifier": r"for",
    "implication": r"implies",
    "holding": r"we have|holds?",
    "inference": (
        r"then|we (\w+ ){0,2}(have|get|obtain|see|find|conclude|know|derive|deduce|arrive|bound)"
        r"|imply(ing)?|gives?|giving|gets|yields?|yielding|thus|hence|so|therefore|consequently"
        r"|follows|ensures?|guarantees|note|notice|observe|shows|leads|becomes|means|re-?written"
        r"|rewrite|rearranging|equivalent(ly)?|simplifies|whence|can be (\w+ )?(expanded|written"
        r"|expressed|bounded|decomposed|computed|simplified)"
    ),
}
_PATTERNS = {cue: re.compile(rf"(?:^| |(?<=^))(?:{words})$") for cue, words in _CUES.items()}
_ANY_CUE = re.compile("|".join(pattern.pattern for pattern in _PATTERNS.values()))
_PURPOSE = re.compile(r"\bto (minimi|maximi|optimi|balanc|bound|control)\w*$")
_NAMING = ("constraint", "equation", "system", "event", "problem", "form", "statement")
_SUBJECTS = ("we", "the", "it", "this", "one", "there", "our", "these", "its", "they", "all")
_NEAR = 5  # words that a weak cue reaches over
_SUBORDINATE = (Force.ATTACHED, Force.CONDITION, Force.QUANTIFIED, Force.EXISTING, Force.REASON)


def forces(pieces: Sequence[Piece], default: Force = Force.STATED) -> list[Force]:
    """The force at each piece."""
    return _Clauses(pieces, default).forces


def is_range(chain: Chain) -> bool:
    """Whether it may only say where a variable lies, as `x`, `x \\in S` and `0 < t < 1` do."""
    trees = [member.tree for member in chain.members if member.tree]
    if not chain.signs or chain.signs[0].text in ("\\in", ":", "\\subseteq", "\\subset"):
        return True
    has_variable = any((name := name_of(tree)) and not name.is_indexed for tree in trees)
    return has_variable and all(len(list(parts(tree))) <= 8 for tree in trees)


class _Clauses:
    def __init__(self, pieces: Sequence[Piece], default: Force) -> None:
        self.forces: list[Force] = []
        self._pieces, self._default = pieces, default
        self._main = self._force = self._last = default  # of the clause; now; of the last formula
        self._reach: int | None = None  # the words left to a weak cue
        self._is_spent = self._is_main_spent = False  # whether the cue has had a formula
        self._is_weak = False
        self._is_choosing = False  # something is being chosen, and has no value yet
        self._has_statement = False
        self._paused: Force | None = None  # a list of hypotheses that ", and" may resume
        words: list[str] = []
        for index, piece in enumerate(pieces):
            self._index = index
            if isinstance(piece, str):
                words = [*words[-4:], piece]
                self._word(piece, " ".join(words))
            else:
                words = ["#"]
                if isinstance(piece, Chain):
                    self._formula(piece)
                    continue
                self._is_spent = self._is_main_spent = True
            self.forces.append(self._force)

    def _at(self, offset: int) -> Piece:
        index = self._index + offset
        return self._pieces[index] if 0 <= index < len(self._pieces) else ""

    def _word(self, word: str, text: str) -> None:
        if word in (",", ":", ";", ")"):
            self._pause(word)
        elif word == "and" and self._at(-1) == "," and self._paused:
            self._open(self._paused)
        elif _ANY_CUE.search(text):
            cue = next(cue for cue, pattern in _PATTERNS.items() if pattern.search(text))
            if self._main is not Force.MENTIONED or self._leaves_a_goal(cue, word):
                getattr(self, f"_{cue}")()
            elif self._is_spent:
                self._return()
        elif self._is_weak and self._is_spent and _PURPOSE.search(text):
            self._open(self._default)
        elif self._reach is not None and not self._is_spent:
            self._reach -= 1
            if self._reach < 0:
                self._return()

    def _leaves_a_goal(self, cue: str, word: str) -> bool:
        is_new_clause = self._at(-1) in (",", ";") and cue in ("introduction", "assumption")
        is_inferred = word in ("thus", "hence", "therefore") and self._at(-1) != "and"
        return cue == "where" or is_new_clause or is_inferred

    def _pause(self, mark: str) -> None:
        following = self._at(1)
        starts_a_clause = following in (*_SUBJECTS, "note", "observe") or mark == ";"
        if self._force in _SUBORDINATE or self._reach is not None:
            is_idle = self._reach is not None and not self._is_spent
            if starts_a_clause or is_idle or (mark in ":)" and self._is_spent):
                self._return()
        if starts_a_clause and mark != ")":
            if self._main is Force.MENTIONED and following != "the":
                self._open(self._default)
            elif self._main.is_given and self._is_main_spent:
                paused = self._main
                self._open(self._default)
                self._paused = paused

    def _open(self, force: Force, reach: int | None = None) -> None:
        self._main = self._force = force
        self._is_spent = self._is_main_spent = False
        self._reach, self._is_weak, self._paused = reach, reach is not None, None

    def _nest(self, force: Force, reach: int | None = None) -> None:
        self._force, self._reach, self._is_spent = force, reach, False

    def _return(self) -> None:
        if self._is_weak and not self._is_main_spent:
            self._open(self._default)
        self._force, self._reach, self._is_spent = self._main, None, self._is_main_spent

    def _formula(self, chain: Chain) -> None:
        if chain.signs and not self._is_governed(chain):
            self._return()
            if self._main.is_given and not self._is_governed(chain):
                self._open(self._default)
        force = self._force
        if chain.is_displayed and not force.is_given and self._is_an_antecedent():
            force = Force.CONDITION
        elif chain.is_displayed and force is Force.REASON:
            force = Force.CLAIMED
        elif not chain.is_displayed and not force.is_given and self._at(-1) in _NAMING:
            force = Force.MENTIONED
        self.forces.append(force)
        if self._at(1) == "-":
            return
        self._is_spent = True
        self._is_main_spent |= force is self._main
        self._is_choosing &= not any(sign.text in ("=", ":=") for sign in chain.signs)
        is_main = force not in _SUBORDINATE or chain.is_displayed
        self._has_statement |= is_main and not is_range(chain)
        self._last = force if force is not Force.QUANTIFIED else self._last

    def _is_an_antecedent(self) -> bool:
        """As the display of "if for all x, [display], then" is."""
        following = self._at(2) if self._at(1) == "," else self._at(1)
        before = self._pieces[: self._index]
        return following == "then" and "if" in before and not {"then", "we"} & set(before)

    def _is_governed(self, chain: Chain) -> bool:
        before, force = self._at(-1), self._force
        if not force.is_given:
            return force is not Force.REASON or not chain.is_displayed
        if force in (Force.QUANTIFIED, Force.EXISTING):
            if chain.is_displayed and not self._is_in_display():
                is_restricting = before == "satisfying" or (self._at(-2), before) == (
                    "such",
                    "that",
                )
                return force is Force.QUANTIFIED and is_restricting
            return not self._is_spent or (is_range(chain) and not self._is_the_statement())
        if not chain.is_displayed:
            is_listed = self._is_spent and (before == "," or isinstance(before, Chain))
            return not (is_listed and force is Force.CONDITION and self._is_the_statement())
        if self._is_in_display() and self._is_spent:
            return True
        if self._is_spent:
            return before in ("and", "as", "by", "be")
        return self._reach in (None, _NEAR)

    def _is_in_display(self) -> bool:
        """Whether the last formula was displayed too, and few words stand between."""
        before = (self._at(-offset) for offset in range(1, 6))
        last = next((piece for piece in before if isinstance(piece, Chain)), None)
        return last is not None and last.is_displayed

    def _is_the_statement(self) -> bool:
        """Whether the sentence would state nothing if this formula were a condition too."""
        later = self._pieces[self._index + 1 :]
        goes_on = any(p in ("then", "we") or (isinstance(p, Chain) and p.signs) for p in later)
        return not (self._has_statement or goes_on or self._at(-1) == "and")

    # What each cue does.

    def _equivalence(self) -> None:
        for index in reversed(range(self._index)):
            if self._pieces[index] in ("then", "."):
                break
            is_beside = index == self._index - 1 and self.forces[index] is Force.QUANTIFIED
            if is_beside or not self.forces[index].is_given:
                self.forces[index] = Force.MENTIONED
        self._open(Force.MENTIONED)

    def _ease(self) -> None:
        self._open(Force.CLAIMED)

    def _goal(self) -> None:
        self._open(Force.MENTIONED)

    def _filler(self) -> None:
        if self._at(0) == "us":
            self._open(self._default)
        else:
            self._return()

    def _is_after_if(self) -> bool:
        """As in "if we choose"."""
        return self._force is Force.CONDITION and "if" in (self._at(-2), self._at(-3))

    def _introduction(self) -> None:
        if not self._is_after_if() or str(self._at(0)).startswith(("defin", "denot")):
            self._open(Force.INTRODUCED)

    def _choice(self) -> None:
        self._is_choosing |= bool(re.match("cho|select|pick", str(self._at(0))))
        if not self._is_after_if():
            self._open(Force.INTRODUCED, _NEAR)

    def _assumption(self) -> None:
        self._open(Force.ASSUMED)

    def _restriction(self) -> None:
        if self._force is Force.QUANTIFIED and self._at(0) not in ("satisfy", "satisfies"):
            self._nest(Force.QUANTIFIED)
        elif self._force in (Force.CONDITION, Force.ATTACHED) and self._at(-2) != ",":
            is_adjective = self._force is Force.CONDITION or self._at(0) != "satisfies"
            self._nest(self._force if is_adjective or self._reach is None else self._main)
        elif self._main.is_given or self._is_choosing:
            self._open(Force.ASSUMED)
        elif self._at(0) == "satisfying":
            self._nest(Force.ATTACHED)
        else:
            self._open(Force.CLAIMED)

    def _restatement(self) -> None:
        if self._last in _SUBORDINATE:
            self._nest(self._last)
        else:
            self._open(Force.ASSUMED if self._last.is_given else self._last)

    def _purpose(self) -> None:
        self._open(Force.ASSUMED if self._is_choosing else Force.CLAIMED)

    def _existence(self) -> None:
        is_assumed = self._main.is_given and not self._is_weak
        if self._force is Force.CONDITION or is_assumed:
            self._nest(self._force if self._force is Force.CONDITION else Force.ASSUMED)
        else:
            self._nest(Force.EXISTING, _NEAR)

    def _reason(self) -> None:
        is_preposition = self._at(0) in ("by", "from", "as", "use")
        if not (is_preposition and self._force.is_given and self._at(-1) not in (",", "where")):
            self._nest(Force.REASON)

    def _where(self) -> None:
        self._nest(Force.ATTACHED)

    def _attachment(self) -> None:
        if self._force in (Force.QUANTIFIED, Force.CONDITION):
            self._nest(self._force)
        else:
            self._nest(self._main if self._main.is_given else Force.ATTACHED, _NEAR)

    def _condition(self) -> None:
        self._nest(Force.CONDITION, _NEAR if self._at(0) == "case" else None)

    def _quantifier(self) -> None:
        self._nest(Force.QUANTIFIED, _NEAR)

    def _implication(self) -> None:
        before = self._at(-1)
        if isinstance(before, Chain) and not before.is_displayed and before.signs:
            self.forces[-1] = Force.CONDITION
        self._inference()

    def _holding(self) -> None:
        if self._main is Force.ASSUMED and not self._is_main_spent:
            self._return()
        elif self._at(0) == "have" or not self._force.is_given:
            self._inference()

    def _inference(self) -> None:
        if self._at(0) == "follows" and self._at(-1) != "it":
            self._nest(Force.REASON)
        else:
            self._open(Force.CLAIMED)
