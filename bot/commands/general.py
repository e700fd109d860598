"""The commands that everyone has."""

from dataclasses import replace

from babel.dates import format_date

from bot.commands import menu
from bot.conversation.exchange import Declined, Exchange
from bot.conversation.questions import option_rows
from bot.state.sessions import Session
from knowledge.cards import Card, Named
from knowledge.morphology import lemma, words
from knowledge.tables import Tables, reachable
from pipeline.present.suggestions import first_questions
from pipeline.turn.dialog import Dialog
from pipeline.turn.reply import Option

DETAILED_TABLES = 8  # With more, /tables lists only their titles.
LISTED_NAMES = 12


async def start(exchange: Exchange, argument: str) -> None:
    await _introduce(exchange, exchange.say("hello"))


async def show_help(exchange: Exchange, argument: str) -> None:
    commands = "\n".join(f"/{name} — {purpose}" for name, purpose in menu(exchange.language, exchange.rights.admin))
    await _introduce(exchange, exchange.say("help"), commands)


async def tables(exchange: Exchange, argument: str) -> None:
    known = (await exchange.context()).knowledge.tables
    cards = sorted((table.card for table in known.values() if not table.copy_of), key=lambda card: -len(card.metrics))
    cards = [card for card in cards if any(_holds(name, argument) for name in (card.table, *card.names))]
    if not cards:
        raise Declined("no_such_table" if argument else "no_tables")
    if len(cards) > DETAILED_TABLES:
        exchange.send(exchange.say("many_tables", titles=", ".join(card.title_in(exchange.language) for card in cards)))
        return
    limit = None if len(cards) == 1 else LISTED_NAMES
    parts = [_describe(exchange, card, known, limit) for card in cards]
    exchange.send(
        "\n\n".join(
            [*parts, exchange.say("more_on_table", title=cards[0].title_in(exchange.language))] if limit else parts
        )
    )


async def reset(exchange: Exchange, argument: str) -> None:
    exchange.session = Session(exchange.session.language, exchange.session.rights)
    exchange.send(exchange.say("reset"))


async def cancel(exchange: Exchange, argument: str) -> None:
    """The channel has already stopped a question that was running."""
    dialog = exchange.session.dialog
    # A clarification that is not about particular words stored its unfinished question as the last topic.
    unfinished = dialog.pending is not None and not dialog.pending.about
    exchange.session = replace(exchange.session, dialog=Dialog(dialog.topics[:-1] if unfinished else dialog.topics))
    exchange.send(exchange.say("cancelled"))


async def doubt(exchange: Exchange, argument: str) -> None:
    exchange.send(exchange.say("doubt"))


async def _introduce(exchange: Exchange, *parts: str) -> None:
    settings, questions = exchange.services.settings, first_questions(await exchange.context())
    if settings.today:
        today = format_date(settings.today, "long", exchange.language)
        parts += (exchange.say("demo" if settings.demo else "fixed_today", today=today),)
    if questions:
        parts += ("\n".join([exchange.say("for_example"), *(f"• {question}" for question in questions)]),)
    exchange.send("\n\n".join(parts), *option_rows([Option(question, question) for question in questions], "ask"))


def _holds(name: str, wanted: str) -> bool:
    lemmas = set(map(lemma, words(wanted)))
    return wanted.casefold() in name.casefold() or bool(lemmas and lemmas <= set(map(lemma, words(name))))


def _describe(exchange: Exchange, card: Card, known: Tables, limit: int | None) -> str:
    columns = card.visible.values()
    joined = [column for name in reachable(known, card.table) for column in known[name].card.visible.values()]
    joined[:0] = [card.visible[name] for name in card.prefer if name in card.visible]
    groups: dict[str, list[Named]] = {
        "figures": [*card.metrics.values()] or [column for column in columns if column.role == "measure"],
        "breakdowns": [column for column in joined if column.role == "dimension"],
        "selections": [*card.filters.values(), *(column for column in columns if column.role == "flag")],
    }
    lines = [". ".join(filter(None, (card.title_in(exchange.language), card.description.strip())))]
    for key, items in groups.items():
        if titles := [*dict.fromkeys(item.title_in(exchange.language) for item in items)]:
            lines.append(exchange.say(key, names=", ".join(titles[:limit]) + "…" * (titles[:limit] != titles)))
    return "\n".join(lines)
