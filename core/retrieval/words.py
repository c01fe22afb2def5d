"""Find takes by words in their path, description and labels. Light enough to import at start."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache

from ..labels.intervals import Interval

_TERM = re.compile(r'["“”„]([^"“”„]*)["“”„]?|([^\s"“”„,;]+)')
_ACCENT = re.compile("[\u0300-\u036f]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_REMEMBERED_TEXTS = 1 << 17


def word_filter(words: str, intervals: Iterable[Interval] = ()) -> Callable[[str, str], bool]:
    """A test of a take's (file, description): does each word or "quoted phrase" begin a word of theirs?

    The actions labelled in the take count too. "run" finds "Running" and "SlowRun", but not "drunk".
    """
    terms = [_plain(phrase or word) for phrase, word in _TERM.findall(words)]
    patterns = [re.compile(_start_of_word(term) + re.escape(term)) for term in terms if term]
    actions = defaultdict(set)
    for interval in intervals if patterns else ():
        actions[interval.take].add(interval.action)

    def passes(file: str, description: str) -> bool:
        text = "\n".join(map(_searchable, (file, description, *actions.get(file, ())))) if patterns else ""
        return all(pattern.search(text) for pattern in patterns)

    return passes


def description_words(description: str) -> set[str]:
    """Its words, in lower case and without accents."""
    return set(re.findall(r"[^\W\d]{2,}", _plain(_HUMP.sub(" ", description))))


def _start_of_word(term: str) -> str:
    """Only for Latin letters, since other scripts may put no space between words."""
    return "(?<![a-z])" if "a" <= term[0] <= "z" else ""


@lru_cache(_REMEMBERED_TEXTS)
def _searchable(text: str) -> str:
    return f"{_plain(text)}\n{_plain(_HUMP.sub(' ', text))}"


def _plain(text: str) -> str:
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return " ".join(bare.replace("_", " ").replace("\\", "/").split())
