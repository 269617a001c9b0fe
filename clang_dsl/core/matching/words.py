"""A name as the words that tell it from other names."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from clang_dsl.core.distances.strings import plain_texts

#: These are legal forms wherever they stand.
LEGAL_FORMS = """
    inc incorporated corp corporation ltd limited llc llp plc pty pte pvt gmbh mbh gesmbh kgaa ohg
    sarl srl sprl bvba ltda eireli oyj aps sdn bhd ooo oao zao pao jsc ojsc pjsc cjsc doo sro kft
    zrt spzoo cokg coltd aktiengesellschaft aktiebolag kabushiki kaisha ооо оао зао пао
"""
#: These are also words or initials. They go only at the end of a name, or beside a legal form.
SHORT_FORMS = """
    co company companies cie lp ag kg ug se ev sa sas sau sl slu snc spa bv nv cv ab oy as asa kk
    private public lt
"""
OFTEN_MISSPELT = ("corporation", "incorporated", "limited", "company")
FILLERS = "the and"
#: Each is written as its first word.
SPELLINGS = """
    street st str saint, road rd, avenue ave av, boulevard blvd blv, drive dr, lane ln, court ct,
    highway hwy, parkway pkwy, square sq, place pl, suite ste, mount mt, international intl,
    technology tech, manufacturing mfg, university univ, department dept, association assn assoc,
    brothers bros, national natl, center centre ctr, laboratory lab, service svc, institute inst,
    management mgmt, system sys, group grp, 1 first 1st, 2 second 2nd ii,
    3 third 3rd iii, 4 fourth 4th iv, 5 fifth 5th, 6 sixth 6th,
    7 seventh 7th vii, 8 eighth 8th viii, 9 ninth 9th ix, 10 tenth 10th,
    12 xii, 13 xiii, 14 xiv, 15 xv, 16 xvi
"""
#: Legal forms in scripts that have no spaces, and those of several words.
PHRASES = re.compile(
    r"股份有限公司|有限责任公司|有限公司|株式会社|有限会社"
    r"|\bsp +z +o +o\b|\bs +a +de +c +v\b|\bsa +de +cv\b"
)
INITIALS = re.compile(r"(?<!\S)[^\W\d](?: +[^\W\d](?!\S))+")
NUMBER = re.compile(r"(\d+)(?:(?:st|nd|rd|th)\b)?")

_LEGAL, _SHORT = frozenset(LEGAL_FORMS.split()), frozenset(SHORT_FORMS.split())
_FORMS = _LEGAL | _SHORT
_RESPELLED = {it: first for first, *rest in map(str.split, SPELLINGS.split(",")) for it in rest}

Words = tuple[str, ...]


class Frequencies(NamedTuple):
    """What a column's words say. A model keeps it, so that new names weigh as the first did."""

    counts: Mapping[str, int]  # the distinct names that hold each word, where that is several
    names: int  # distinct ones
    information: float  # of a cell, on average, in nats


def words_of(names: Sequence[str]) -> list[Words]:
    """Each name's words, in order. Only a blank name has none."""
    # One long text is far quicker to search than many short ones.
    text = PHRASES.sub(" ltd ", "\n".join(plain_texts(names)))
    text = INITIALS.sub(lambda run: run[0].replace(" ", ""), text)
    pieces = {word: _pieces(word) for word in set(text.split())}
    mended = _misspelt_forms(list(pieces))
    pieces |= {form: [form] for form in mended.values()}
    found = []
    for line in text.split("\n") if len(names) else ():
        written = line.split()
        if written and written[-1] in mended:
            written[-1] = mended[written[-1]]
        kept = written if _FORMS.isdisjoint(written) else _without_legal_forms(written)
        found.append(tuple([it for word in kept for it in pieces[word]] or written))
    return found


def _misspelt_forms(words: list[str]) -> dict[str, str]:
    from rapidfuzz import distance, process

    edits = process.cdist(OFTEN_MISSPELT, words, scorer=distance.OSA.distance, score_cutoff=1)
    return {
        words[at]: OFTEN_MISSPELT[form] for form, at in zip(*(edits == 1).nonzero(), strict=True)
    }


def _without_legal_forms(words: list[str]) -> list[str]:
    end = len(words)
    while end > 1 and words[end - 1] in _FORMS:
        end -= 1
    if _LEGAL.isdisjoint(words[:end]):
        return words[:end]
    beside = [word in _LEGAL for word in ["", *words, ""]]
    return [
        word
        for place, word in enumerate(words[:end])
        if word not in _LEGAL and not (word in _SHORT and (beside[place] or beside[place + 2]))
    ]


def _pieces(word: str) -> list[str]:
    """The word in its usual spelling. Numbers stand alone, so that B52 is B-52."""
    if word in FILLERS.split():
        return []
    parts = [word] if word.isalpha() else filter(None, NUMBER.split(word))
    return [_number(part) if part.isdecimal() else _RESPELLED.get(part, part) for part in parts]


def _number(digits: str) -> str:
    return "".join(str(int(digit)) for digit in digits).lstrip("0") or "0"
