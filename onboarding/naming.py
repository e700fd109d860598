"""What names suggest, and titles made from them."""

import re
from functools import cache
from importlib.resources import files

import yaml
from sqlglot import exp
from sqlglot.dialects.postgres import Postgres

from knowledge.morphology import inflect, is_russian, lemma
from knowledge.tables import card_sql
from pipeline.language.texts import Texts

texts = Texts("onboarding")

_SIGNS = {
    sign: re.compile("|".join(patterns))
    for sign, patterns in yaml.safe_load((files("onboarding") / "signs.yaml").read_bytes()).items()
}
_KEYWORDS = {word for phrase in Postgres.Tokenizer.KEYWORDS for word in phrase.split()}
_SHORT_COMMENT = re.compile(r"[^\W\d_][\w%-]*( [\w%-]+){0,3}")


@cache
def spelled(name: str) -> str:
    """A name's words in lower case: `OrderDate`, `order_date` and `Order date` are the same."""
    parted = re.sub(r"(?<=[a-zа-я])(?=[A-ZА-Я])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", re.sub("[№#]", " no ", name))
    return " ".join(re.findall(r"[^\W_]+|%", parted.lower()))


def suggests(sign: str, *names: str) -> bool:
    return any(_SIGNS[sign].search(spelled(name)) for name in names)


def without(sign: str, name: str) -> str:
    return " ".join(_SIGNS[sign].sub(" ", spelled(name)).split())


def language_of(text: str) -> str:
    return "ru" if is_russian(text.lower()) else "en"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def wording(name: str, given: str, comment: str) -> tuple[str, str]:
    """A title and a description. A file's header is the title; else a comment, if it is as short as one."""
    comment = " ".join(comment.split())
    if not given and _SHORT_COMMENT.fullmatch(comment):
        return capital(comment), ""
    given = given or (name if " " in name else "")
    is_prose = given and not re.search(r"_|[a-z][A-Z]|[A-ZА-Я]{5}", given)
    return capital(" ".join(given.split()) if is_prose else spelled(given or name)) or name, comment


def sentence_case(title: str) -> str:
    """ "Ship Mode" would stand in an answer as "by ship Mode". Abbreviations stay."""
    return re.sub(r"(?<=[ -])[A-Z][a-z]+\b", lambda word: word[0].lower(), title)


def singular(things: str) -> str:
    if language_of(things) == "ru":
        return inflect(things, "sing", "nomn")
    head, space, last = things.rpartition(" ")
    if last == "people":
        return f"{head}{space}person"
    if re.search("(us|is|series|news)$", last):
        return things
    return head + space + lemma(re.sub("(?<=ch|sh|.x)es$", "", last))


def plural_of(thing: str) -> str:
    """As it stands after "number of"."""
    if language_of(thing) == "ru":
        return inflect(thing, "plur", "gent").replace("ё", "е")
    if thing.endswith("person"):
        return f"{thing.removesuffix('person')}people"
    if re.search(r"[^s]s( of .*)?$|(people|data|staff)$", thing):
        return thing
    return re.sub("(?<=[^aeiou])y$", "ie", re.sub("(ch|sh|ss|x)$", r"\1e", thing)) + "s"


def thing_in(table: str) -> str:
    """What one row of a table is, going by its name: `dim_products` holds a product."""
    return singular(without("table_affix", table) or spelled(table))


def is_same_thing(one: str, other: str) -> bool:
    return bool(one) and [*map(lemma, one.split())] == [*map(lemma, other.split())]


def own(attribute: str, thing: str) -> str:
    """ "Order status" from "status" and "order"."""
    language = language_of(attribute)
    of_thing = inflect(thing, "gent") if language_of(thing) == "ru" else thing
    return capital(texts("own", language, attribute=attribute.lower(), thing=thing, of_thing=of_thing))


def slug(name: str) -> str:
    """As a key in a card."""
    return spelled(name).replace("%", "pct").replace(" ", "_")


def column_sql(name: str) -> exp.Column:
    """In quotes only where PostgreSQL's spelling needs them."""
    is_plain = re.fullmatch(r"[^\W\d]\w*", name) and name.upper() not in _KEYWORDS
    return exp.column(name, quoted=not is_plain)


def filled_in(template: str, **parts: exp.Expr) -> str:
    """A card's SQL, with a tree in place of each `:name`."""
    return exp.replace_placeholders(card_sql(template), **parts).sql("postgres")
