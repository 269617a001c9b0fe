"""Words that carry grammar and no topic, and the languages that they give away."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from functools import cache

import stop_words

from clang_dsl.core.arrays import Sparse

LANGUAGES = sorted(stop_words.AVAILABLE_LANGUAGES)
LEAST_SHARE = 0.08  # of all the words used, for a language's stop words
FEWEST_FOUND = 4  # different stop words; a few short ones belong to many languages

#: The library's English list has words that name topics, such as computer, fire and shell.
ENGLISH = """
a an the this that these those each every either neither some any no none all both few many much
more most less least several such other others another own same enough

i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves one ones who whom whose which
what whoever whatever whichever anybody anyone anything everybody everyone everything nobody
nothing somebody someone something

about above across after against along amid among amongst around as at before behind below beneath
beside besides between beyond by despite down during except for from in inside into near of off on
onto out outside over per since than through throughout till to toward towards under unless unlike
until up upon versus via with within without

and or nor but so yet if because although though while whereas whether when whenever where wherever
why how then thus hence therefore however moreover furthermore nevertheless otherwise instead
meanwhile hereby herein thereby therein thereof whereby wherein

am is are was were be been being have has had having do does did doing done can cannot could may
might must shall should will would ought get gets got getting let become becomes became seem seems
seemed

aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mustn't needn't shan't
shouldn't wasn't weren't won't wouldn't i'd i'll i'm i've we'd we'll we're we've you'd you'll you're
you've he'd he'll she'd she'll it'd it'll they'd they'll they're they've that'll who'd who'll

not yes also again ago almost already always anyway anywhere away else elsewhere even ever
everywhere further here indeed just maybe merely mostly never now nowhere often once only perhaps
quite rather really sometimes somewhat somewhere soon still there together too very well

eg ie etc et al vs
"""


@cache
def listed(language: str) -> list[str]:
    """A language's stop words, spelled as counted words are. Phrases are not among them."""
    entries = ENGLISH.split() if language == "english" else stop_words.get_stop_words(language)
    folded = {unicodedata.normalize("NFC", entry.strip().casefold()) for entry in entries}
    return sorted(word for word in folded if len(word) > 1 and " " not in word)


def languages_of(
    counts: Sparse, words: Sequence[str], least_share: float = LEAST_SHARE
) -> list[str]:
    """Each is the language whose stop words cover the most of what the earlier ones left."""
    uses = dict(zip(words, counts.sum(axis=0).tolist(), strict=True))
    least = least_share * sum(uses.values())
    found: list[str] = []
    while True:
        hits = {it: [uses[word] for word in listed(it) if word in uses] for it in LANGUAGES}
        best = max(LANGUAGES, key=lambda language: (sum(hits[language]), language == "english"))
        if sum(hits[best]) < least or len(hits[best]) < FEWEST_FOUND:
            return found
        found.append(best)
        for word in listed(best):
            uses.pop(word, None)
