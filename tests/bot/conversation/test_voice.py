import pytest

from bot.conversation.messages import Document
from tests.support.office import NORTHERNER, USER, Person, figure
from tests.support.speech_server import SpeechServer, silence

VOICE = Document("voice.wav", silence())


@pytest.fixture
async def speech():
    async with SpeechServer().serving() as server:
        yield server


async def test_the_hint_holds_only_the_roles_own_names_in_the_persons_language(office, speech):
    app = await office.start(**speech.settings, speech_api_key="key")
    speech.replies += ["Выручка за вчера.", "Выручка за вчера?", "Revenue yesterday."]
    assert figure(await Person(app, NORTHERNER).send(voice=VOICE)) == 30
    assert figure(await Person(app, USER).send(voice=VOICE)) == 130
    await Person(app, "1").send(voice=VOICE, language="en")

    north, everything, english = (set(request["prompt"].split(", ")) for request in speech.requests)
    assert north == {"Выручка", "Регион", "Товар", "Север", "Чайник", "Утюг"}
    assert everything == north | {"Затраты", "Юг", "Пылесос"}
    assert english == {"revenue", "region"}
    assert (speech.requests[0]["model"], speech.requests[0]["key"]) == ("whisper", "Bearer key")


async def test_every_kind_of_reply_shows_what_was_heard_and_a_dialog_goes_on(office, speech):
    person = Person(await office.start(**speech.settings), USER)
    for heard, kind in (("Выручка", "clarify"), ("за вчера", "answer"), ("Привет", "decline")):
        speech.replies.append(heard)
        reply = (await person.send(voice=VOICE)).reply
        assert (reply.kind, reply.text.partition("\n")[0]) == (kind, f"🎤 «{heard}»")


@pytest.mark.parametrize(
    ("recording", "replies", "words"),
    [
        (silence(61), [], "слишком длинная"),
        (bytes(7 * 2**20), [], "слишком длинная"),
        (silence(), [" … "], "разобрать слова"),
        (silence(), ["Выручка, Регион, Север, Затраты."], "разобрать слова"),
        (b"not a sound", [400], "разобрать слова"),
        (silence(), [503], "не могу слушать"),
        (silence(), ["выручка " * 200], "1000"),
    ],
    ids=["seconds", "bytes", "no words", "the hint again", "not a sound", "endpoint down", "a long transcript"],
)
async def test_what_cannot_be_heard_is_explained(office, speech, recording, replies, words):
    speech.replies += replies
    person = Person(await office.start(**speech.settings), USER)
    assert words in (await person.send(voice=Document("voice.wav", recording))).reply.text
    assert len(speech.requests) == len(replies)


async def test_recordings_count_towards_the_limit_of_questions(office, speech):
    speech.replies.append("")
    person = Person(await office.start(**speech.settings, questions_per_minute=1), USER)
    await person.send(voice=VOICE)
    assert "в минуту" in (await person.send(voice=VOICE)).reply.text
