"""Stops what is not a question about the data, before any model sees it."""

from sqlglot import Tokenizer, TokenType
from sqlglot.errors import SqlglotError

from knowledge.morphology import lemmas, words
from knowledge.vocabulary import vocabulary
from pipeline.link.lattice import MOST_WORDS
from pipeline.link.mentions import Kind
from pipeline.present.suggestions import first_questions, suggestions
from pipeline.stages.work import Work
from pipeline.turn.reply import Option, Reply

SQL_SIGNS = {
    TokenType.STAR,
    TokenType.L_PAREN,
    TokenType.WHERE,
    TokenType.SEMICOLON,
    TokenType.LIMIT,
    TokenType.GROUP_BY,
}
SQL_PAIRS = {(TokenType.UPDATE, TokenType.SET), (TokenType.CREATE, TokenType.TABLE), (TokenType.GRANT, TokenType.ON)}


def screen(work: Work) -> Work:
    if len(words(work.text)) > MOST_WORDS and not work.model:
        return work.ended(Reply("decline", work.say("too_long", count=MOST_WORDS)))
    if work.has(Kind.OVERRIDE):
        return refused(work, "override")
    if _is_sql(work.text):
        return refused(work, "pasted_sql")
    # "Put April instead of May" only rewords the question.
    if work.has(Kind.WRITE) and not (work.base and work.has(Kind.RATHER_THAN)):
        return refused(work, "read_only")
    return work


def chat(work: Work) -> Work:
    """Answers a message that is nothing but politeness. By now "How are things?" has been taken for a briefing."""
    if (
        work.text
        and not work.report
        and all(mention.kind in ("yes", "correction", "further", "anew") for mention in work.reading)
    ):
        if lemmas(work.text) & vocabulary().of_class("social thanks"):
            return work.ended(Reply("decline", work.say("welcome")))
        greets = " ".join(words(work.text)).startswith(tuple(vocabulary().of_class("social greeting")))
        return refused(work, "greeting" if greets else "small_talk", first_questions(work.context))
    return work


def refused(work: Work, reason: str, questions: tuple[str, ...] = ()) -> Work:
    options = tuple(Option(question, question) for question in questions or suggestions(work.context, 3))
    return work.ended(
        Reply("decline", f"{work.say(reason)} {work.say('try_these') if options else ''}".strip(), options)
    )


def _is_sql(text: str) -> bool:
    try:
        kinds = {token.token_type for token in Tokenizer().tokenize(text)}
    except SqlglotError:
        return False
    selects = {TokenType.SELECT, TokenType.FROM} <= kinds and bool(kinds & SQL_SIGNS or "_" in text or "SELECT" in text)
    return selects or any({first, second} <= kinds for first, second in SQL_PAIRS)
