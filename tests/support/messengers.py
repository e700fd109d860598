"""Runs the bot in this process against stand-ins for its messengers."""

from contextlib import AsyncExitStack, asynccontextmanager

from askmart import messengers
from askmart.app import open_app
from askmart.settings import Settings
from bot.messaging.channel import Options
from bot.runtime.tasks import together
from tests.support.telegram import ADMIN, OTHER, USER

GROUP = -100


@asynccontextmanager
async def instance(apis, settings, *, quiet=0.0, lease=10, **changes):
    """Serves one stand-in or a list of them, with the same people let in on each."""
    apis = apis if isinstance(apis, list) else [apis]
    values = settings.model_dump(exclude_unset=True) | {
        "admin_ids": [api.id_of(ADMIN) for api in apis],
        "user_ids": [api.id_of(user) for api in apis for user in (USER, OTHER)],
        **{name.lower(): value for api in apis for name, value in api.settings().items()},
    }
    settings = Settings(**values | changes)
    options = Options(quiet, 30, settings.default_language, settings.admin_ids, lease)
    async with open_app(settings) as app, AsyncExitStack() as stack:
        bots = [await stack.enter_async_context(each) for each in messengers.configured(settings).values()]
        async with together(*(bot.serving(app.conversation, app.redis, options) for bot in bots)):
            yield app
