"""How long a supposition lasts: a sentence, a paragraph, or until the next case begins."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

from ..formulas.indices import at_indices, index_node, offset_form
from ..formulas.parser import DOTS
from ..formulas.statements import Chain
from ..formulas.tree import Node, Symbol, symbols
from .cues import Force
from .knowledge import Fact
from .names import index_letters, relation
from .passages import Passage, chains_in, text_of
from .scope import Block, Supposition

_OTHERWISE = re.compile(r"(\S+ ){0,2}(otherwise|else|if not)\b")
_NEXT_CASE = re.compile(
    r"(\S+ ){0,5}((second|third|other|remaining|last) case|case (\( )?(\d|i+|[a-d])\b)"
    r"|(on the other hand|instead) , (if|when|suppose|assume)|if , on the other hand"
)
_NEXT_PART = re.compile(
    r"(\S+ ){0,3}(conversely|converse|(other|reverse) direction|(prove|for|show) part)\b"
    r"|(\( )?if (\) )?(assume|suppose)"
)
_ALL_CASES = re.compile(r"(both|either|all|any|each|two|three) cases?\b|altogether|contradiction$")
_SUMMING_UP = re.compile(r"everything together|overall|in summary|to (summari|sum up|conclude)")
_ASIDE = re.compile(r"\b(recovers?|reduces to|special case|coincides)\b")
_EXAMPLE = re.compile(
    r"\bfor (example|instance)\b|\be\.g\b|consider the following matrix|contradiction"
    r"|\b(recovers?|in practice|typically|(common|typical|default) (choice|value)s?)\b"
)
_CASE = re.compile(r"case (\( \S+ \)|\w+) ([:(,-] )*#")
_SUBSTITUTION = re.compile(
    r"(@|inequality|convexity|smoothness|lemma|identity) (\) )?(of # )?(, )?(applied )?with #"
)
_HYPOTHESIS_BY_NAME = re.compile(r"(suppose|assume).* (holds?|true|valid) (for|at) (\w+ ){0,2}#")
_SUPPOSING = re.compile(r"(\S+ ){0,6}(suppose|assume)")
_FIXING = re.compile(r"((now|then|next|thus|hence) (, )?)?for ")
_OPPOSITES = {"<": "\\geq", "\\leq": ">", ">": "\\leq", "\\geq": "<", "=": "\\neq", "\\neq": "="}
_FUNCTION_CLASSES = ("convex", "strongly_convex", "smooth", "lipschitz", "differentiable")


def is_list(chain: Chain) -> bool:
    values = chain.members[-1].tree
    return values is not None and values.data == "\\{" and DOTS in values.args


def is_of_a_function(fact: Fact) -> bool:
    return fact.formula.op == "property" and fact.formula.data in _FUNCTION_CLASSES


def is_a_case_heading(text: str) -> bool:
    return bool(_CASE.match(text))


def is_substitution(text: str) -> bool:
    """As in "Lemma 2 with a = x", where the a is the lemma's."""
    return bool(_SUBSTITUTION.search(text))


def temporary_forces(
    text: str, block: Block, said: Sequence[tuple[int, Chain, Force]]
) -> Collection[Force]:
    """Those whose formulas are supposed only for a while."""
    given = (Force.CONDITION, Force.ASSUMED, Force.INTRODUCED, Force.ATTACHED)
    if block.kind == "assumption":
        return (Force.CONDITION,) if " then " in text else ()
    if block.kind in ("definition", "algorithm"):
        return (Force.CONDITION,)
    if block.kind == "theorem":
        concludes = any(chain.signs and not force.is_given for _, chain, force in said)
        return given if block.conclusions and concludes else (Force.CONDITION,)
    if _EXAMPLE.search(text) or _OTHERWISE.match(text) or _NEXT_CASE.match(text):
        return given
    is_in_passing = not any(
        chain.is_displayed or force in (Force.ASSUMED, Force.INTRODUCED) for _, chain, force in said
    )
    if is_substitution(text) or (is_in_passing and re.search(r"\bwith (\w+ ){0,3}#", text)):
        return (Force.CONDITION, Force.ATTACHED)
    return (Force.CONDITION, Force.ASSUMED) if block.kind == "proof" else (Force.CONDITION,)


def begin_sentence(passage: Passage, block: Block) -> None:
    text = text_of(passage.pieces)
    cases = [each for each in block.suppositions if each.is_case]
    if _NEXT_PART.match(text):
        for each in reversed(cases):
            block.end(each, may_linger=False)
    elif cases and _OTHERWISE.match(text):
        _turn_to_the_opposite(block, cases[-1], passage)
    elif cases and _NEXT_CASE.match(text) and not re.search(r"case (\( )?(1|i|a)\b", text):
        block.end(cases[-1], may_linger=False)
    elif cases and block.has_had_cases and _SUMMING_UP.search(text):
        block.end(cases[-1])
    elif cases and _ALL_CASES.search(text):
        for each in reversed(cases):
            block.end(each)
    is_a_step = block.is_inductive and _SUPPOSING.match(text)
    if block.kind == "proof" and (
        "induct" in text or is_a_step or _HYPOTHESIS_BY_NAME.search(text)
    ):
        _go_on_by_induction(passage, text, block)


def _turn_to_the_opposite(block: Block, case: Supposition, passage: Passage) -> None:
    block.end(case, may_linger=False)
    opposite = Supposition(True, block.known, is_brief=case.is_brief)
    formulas = [fact.formula for fact in case.facts]
    if len(formulas) == 1 and not case.doubts and (sign := _OPPOSITES.get(formulas[0].data[0])):
        left, right = formulas[0].args
        opposite.facts.append(Fact(relation(left, sign, right), passage.place, "assumption"))
        block.add(opposite.facts[0])
    else:
        about = [symbol for fact in case.facts for symbol in fact.symbols]
        block.doubt(about, passage.place, '"otherwise"')
    block.suppositions.append(opposite)


def _go_on_by_induction(passage: Passage, text: str, block: Block) -> None:
    """From here on nothing holds at every index. "Suppose that it holds for k" grants it at k."""
    for each in reversed([each for each in block.suppositions if _is_base_case(each)]):
        block.end(each, may_linger=False)
    goals = block.proves.conclusions if block.proves else []
    if not block.is_inductive:
        block.is_inductive = True
        about = [symbol for goal in goals for symbol in goal.symbols]
        block.doubt(about, passage.place, "the induction hypothesis")
    if re.search(r"induct\w+ (hypothesis|assumption)", text) and _steps_on(passage, goals):
        _grant(block, [goal.formula for goal in goals], passage)
    if _SUPPOSING.match(text):
        said = [
            {s for m in c.members if m.tree for s in symbols(m.tree)}
            for c in chains_in(passage.pieces)
        ]
        if goals and all(set(goal.symbols) in said for goal in goals):
            _grant(block, [], passage)  # the sentence itself says it
    match = _HYPOTHESIS_BY_NAME.search(text)
    chain = passage.pieces[match.string.count(" ", 0, match.end())] if match else None
    if not isinstance(chain, Chain) or not goals or re.search(r"\b(all|every|each)\b", text):
        return
    is_equation = [sign.text for sign in chain.signs] == ["="]
    index = chain.members[-1 if is_equation else 0].tree
    form = offset_form(index) if index else None
    if form and form[0] and all(len(index_letters(goal.formula)) == 1 for goal in goals):
        at = index_node(*form)
        instances = [at_indices(g.formula, {index_letters(g.formula)[0]: at}) for g in goals]
        _grant(block, instances, passage)


def _grant(block: Block, hypotheses: Sequence[Node], passage: Passage) -> None:
    for formula in hypotheses:
        block.add(Fact(formula, passage.place, "assumption"))
    block.settle(lambda doubt: doubt.what == "the induction hypothesis")


def _steps_on(passage: Passage, goals: Sequence[Fact]) -> bool:
    """Whether a display begins with a goal's left side at the next index."""
    starts = {chain.members[0].tree for chain in chains_in(passage.pieces) if chain.is_displayed}
    if not goals or any(len(index_letters(goal.formula)) != 1 for goal in goals):
        return False
    (index,) = index_letters(goals[0].formula)
    return any(
        at_indices(g.formula.args[0], {index: index_node(index, 1)}) in starts for g in goals
    )


def _is_base_case(supposition: Supposition) -> bool:
    return any(
        fact.defines and fact.defines.letter in tuple("ijkntKNT") and not fact.symbols[1:]
        for fact in supposition.facts
    )


def end_rivals(
    block: Block,
    chains: Sequence[Chain],
    variables: Collection[Symbol],
    is_case: bool,
    narrows: bool,
) -> None:
    """Ends the cases that these formulas contradict, and earlier ranges of their variables,
    unless they only narrow those."""
    formulas = [
        relation(left.tree, sign.text, right.tree)
        for chain in chains
        for (left, right), sign in zip(pairwise(chain.members), chain.signs, strict=True)
        if left.tree and right.tree
    ]
    for each in reversed(list(block.suppositions)):
        if each.is_case:
            is_over = any(_clash(f.formula, formula) for f in each.facts for formula in formulas)
            is_over |= _is_base_case(each) and bool(set(each.variables) & set(variables))
            is_over |= block.kind == "theorem" and is_case and not each.is_brief
        else:
            is_over = not is_case and bool(set(each.variables) & set(variables))
            is_over &= not narrows or not all(map(_only_starts, formulas))
        if is_over:
            block.end(each, may_linger=block.kind == "theorem")


def _only_starts(formula: Node) -> bool:
    """As `t > 0` does, after `t in [0, 1]`."""
    return (formula.data, formula.args[1].data) == ((">",), "0")


def _clash(first: Node, second: Node) -> bool:
    if first.op != "relation" or first == second:
        return False
    if set(first.args) == set(second.args):
        return True
    signs = {first.data[0], second.data[0]}
    is_two_sided = bool(signs & {"<", "\\leq"}) and bool(signs & {">", "\\geq"})
    return (
        first.args[0] == second.args[0]
        and first.args[0].op != "number"
        and ("=" in signs or (is_two_sided and first.args[1].data != "0"))
    )


def end_sentence(
    passage: Passage, block: Block, opened: Sequence[Supposition], every: Sequence[Force]
) -> None:
    """What was supposed for the sake of inline formulas alone ends with them."""
    text = text_of(passage.pieces)
    chains = [(p, f) for p, f in zip(passage.pieces, every, strict=True) if isinstance(p, Chain)]
    has_display = any(chain.is_displayed for chain, _ in chains)
    concludes = any(c.signs and not f.is_given for c, f in chains) or " then " in text
    for each in reversed([each for each in opened if each in block.suppositions]):
        if block.kind == "theorem":
            each.is_brief = not (each.is_case and concludes)
            block.parts += not each.is_brief
        elif block.kind == "algorithm":
            each.is_brief = False
        elif block.kind == "assumption" and each.is_case:
            _end_as_implication(block, each)
        elif block.kind == "assumption" or is_substitution(text):
            block.end(each, may_linger=False)
        elif block.kind == "proof" and (has_display or not concludes or Force.ASSUMED in every):
            each.is_brief = _is_base_case(each) or bool(_EXAMPLE.search(text))
        elif block.kind == "proof" and not each.is_case and _FIXING.match(text):
            continue  # the paragraph may go on with that variable
        elif not has_display and (concludes or Force.ASSUMED not in every):
            may_go_on = block.kind == "proof" and not _ASIDE.search(text)
            block.end(each, may_linger=may_go_on or not each.is_case)


def _end_as_implication(block: Block, case: Supposition) -> None:
    """An assumption's "if a, then b" grants neither a nor b."""
    found = [f for f in block.known.facts if f not in (*case.before.facts, *case.facts)]
    block.drop(found.__contains__)
    conditions = tuple(fact.formula for fact in case.facts)
    for fact in found:
        if case.doubts or not conditions:
            block.doubt(fact.symbols, fact.place, "the condition")
        else:
            block.add_rule(replace(fact, conditions=(*fact.conditions, *conditions), defines=None))
    block.end(case, may_linger=False)


def end_item(block: Block, is_last: bool) -> None:
    """What an item of a list supposes ends with it."""
    if block.kind == "proof" and block.before_list is not None:
        own = [each for each in block.suppositions if each not in block.before_list]
        for each in reversed([each for each in own if each.is_case]):
            block.end(each, may_linger=is_last)
    block.before_list = None if is_last else list(block.suppositions)


def end_paragraph(block: Block) -> None:
    if block.kind != "theorem":
        for each in reversed([each for each in block.suppositions if each.is_brief]):
            block.end(each, may_linger=not _is_base_case(each))
