"""When two spellings mean the same name, and when one is a slip for another."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_TYPOGRAPHIC = str.maketrans("‘’“”‐‑–—", "''\"\"----")
_TECH_LEVEL = re.compile(r"/\s*tl\s*\d*\+?(?![a-z])|\(\s*tl\s*\d+\s*\)", re.IGNORECASE)
_BRITISH = re.compile("armour|colour|honour|humour|defence|stabilis|analys(?=e)")
_AMERICAN = {"defence": "defense", "stabilis": "stabiliz", "analys": "analyz"}
_PUNCTUATION = re.compile(r"[\W_]+")
_DETAIL = re.compile(r"(.+?)\s*[(\[（](.*?)[)\]）]?")
_MOST_COMPARISONS = 400_000
_NEIGHBOURS = 50


def tidy(text: str) -> str:
    """Text as it is shown: single spaces, and nothing invisible."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def name_key(name: str) -> str:
    """What is left of a build's name when case and spacing are ignored."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", tidy(name)).translate(_TYPOGRAPHIC)
    return "".join(name.casefold().split())


def each(spell: Callable[[str], str], texts: Sequence[str]) -> list[str]:
    """`tidy` or `name_key` of many texts, in one call on them all."""
    joined = "\0".join(texts)
    if joined.count("\0") >= len(texts):
        return list(map(spell, texts))
    return spell(joined).replace(" \0", "\0").replace("\0 ", "\0").split("\0")


@lru_cache(maxsize=2**16)
def item_key(name: str) -> str:
    """What is left of a rule's name when punctuation, British spelling and tech levels are ignored too."""
    text = without_tech_level(unicodedata.normalize("NFKC", name).casefold()).replace("&", "and")
    text = _BRITISH.sub(lambda word: _AMERICAN.get(word[0], word[0].replace("our", "or")), text)
    return _PUNCTUATION.sub("", text) or name_key(name)


def without_tech_level(name: str) -> str:
    """`Guns` for `Guns/TL9`."""
    return _TECH_LEVEL.sub("", name).strip()


def split_detail(name: str) -> tuple[str, str | None]:
    """`Survival (Desert)` as its name and its detail."""
    found = _DETAIL.fullmatch(name)
    return (found[1], found[2]) if found else (name, None)


def is_plural(one: str, other: str) -> bool:
    return one + "s" == other or other + "s" == one


def is_slip(typed: str, meant: str) -> bool:
    """Whether one key is another mistyped.

    Short words differ by a letter on purpose: HP is not HT, nor Weight Height.
    """
    if len(meant) <= 3:
        return len(typed) == len(meant) and sorted(typed) == sorted(meant)
    allowed = 2 if len(meant) >= 8 else 1
    if abs(len(typed) - len(meant)) > allowed or (typed[:1] != meant[0] and sorted(typed) != sorted(meant)):
        return typed == meant[1:]
    from rapidfuzz.distance import OSA

    return OSA.distance(typed, meant) <= allowed


def is_close(typed: str, meant: str) -> bool:
    """Whether two keys are within two keystrokes, and mostly alike."""
    from rapidfuzz.distance import OSA, Indel

    return OSA.distance(typed, meant) <= 2 and Indel.normalized_similarity(typed, meant) > 0.65


def nearest_item(typed: str, names: Mapping[str, str]) -> str | None:
    """The name, among those given by key, that is most likely meant."""
    from rapidfuzz import fuzz, process

    key = item_key(typed)
    found = process.extractOne(key, list(names), scorer=fuzz.ratio, score_cutoff=70)
    if found:
        return names[found[0]]
    partial = [other for other in names if len(key) > 3 and len(other) > 3 and (key in other or other in key)]
    return names[min(partial, key=lambda other: abs(len(other) - len(key)))] if partial else None


def nearest_names(typed: Iterable[str], known: Iterable[str]) -> dict[str, list[str]]:
    """For each mistyped key, the known keys that it is closest to, if any is close.

    Past some hundred thousand comparisons only alphabetical neighbours are tried, from both ends of the name.
    """
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    slips, forward = list(typed), sorted(known)
    exhaustive = len(slips) * len(forward) <= _MOST_COMPARISONS
    backward = [] if exhaustive else sorted(key[::-1] for key in forward)

    def around(keys: list[str], key: str) -> list[str]:
        at = bisect(keys, key)
        return keys[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS]

    found = {}
    for key in slips:
        neighbours = {*around(forward, key), *(other[::-1] for other in around(backward, key[::-1]))}
        hits = process.extract(key, forward if exhaustive else sorted(neighbours), scorer=OSA.distance, score_cutoff=2)
        close = [other for other, distance, _ in hits if distance == hits[0][1] and is_close(key, other)]
        shortened = [other for other in sorted(neighbours) if _is_shortened(key, other)]
        found[key] = close or (shortened if len(shortened) == 1 else [])
    return found


def _is_shortened(one: str, other: str) -> bool:
    return min(len(one), len(other)) >= 3 and (one.startswith(other) or other.startswith(one))
