"""/reload, /stats, /grant and /revoke."""

import re
from collections import Counter
from datetime import timedelta

from bot.access import ids
from bot.access.policy import FULL
from bot.conversation.exchange import Declined, Exchange
from bot.runtime.errors import AccessError
from bot.store import shared
from knowledge.loading import CardError
from knowledge.tables import without_copies
from warehouse.protocol import WarehouseError

USUAL_DAYS = 7
LISTED_WORDS = 15
LISTED_GRANTS = 50


async def reload(exchange: Exchange, argument: str) -> None:
    await reload_files(exchange, "not_reloaded")
    text = exchange.say("reloaded", count=len(without_copies((await exchange.context()).knowledge.tables)))
    exchange.send(f"{text} {exchange.say('still_demo')}" if exchange.services.settings.demo else text)


async def reload_files(exchange: Exchange, refusal: str) -> None:
    try:
        await exchange.services.live.reload()
    except (AccessError, CardError, WarehouseError) as error:
        raise Declined(refusal, cause=error) from None


async def stats(exchange: Exchange, argument: str) -> None:
    if not re.fullmatch(r"([1-9][0-9]{0,3})?", argument):
        raise Declined("stats_usage")
    days = int(argument or USUAL_DAYS)
    found = await exchange.services.journal.stats(exchange.now - timedelta(days=days))

    def shares(counts: Counter[str]) -> str:
        names = ((exchange.say(f"stats_{key}"), count) for key, count in counts.most_common())
        return ", ".join(f"{name} — {count} ({count / counts.total():.0%})" for name, count in names)

    lines = [exchange.say("stats", count=days, questions=found.outcomes.total(), people=found.people)]
    words = ", ".join(f"{word} ({count})" for word, count in found.unknown.most_common(LISTED_WORDS))
    parts = {"outcomes": shares(found.outcomes), "planners": shares(found.planners), "verdicts": shares(found.verdicts)}
    lines += [exchange.say(f"stats_{key}", list=text) for key, text in (parts | {"unknown": words}).items() if text]
    exchange.send("\n".join(lines))


async def grant(exchange: Exchange, argument: str) -> None:
    live = exchange.services.live
    roles = ", ".join(live.policy.roles)
    if not argument:
        granted = [*live.stored.grants.items()][-LISTED_GRANTS:]
        lines = [f"{subject} — {role or exchange.say('no_access')}" for subject, role in granted]
        listing = [exchange.say("grants", list="\n".join(lines))] if lines else []
        exchange.send("\n\n".join([exchange.say("grant_usage", roles=roles), *listing]))
        return
    subject, *rest = argument.split(maxsplit=1)
    # If the access file has roles, forgetting to name one must not give every right.
    role = rest[0] if rest else None if live.policy.file.roles else FULL
    if role not in live.policy.roles:
        raise Declined("grant_usage", roles=roles)
    subject = await _set_role(exchange, subject, role)
    exchange.send(exchange.say("granted", subject=subject, role=role))


async def revoke(exchange: Exchange, argument: str) -> None:
    subject = await _set_role(exchange, argument, None)
    exchange.send(exchange.say("revoked", subject=subject))


async def _set_role(exchange: Exchange, written: str, role: str | None) -> str:
    """Grants a role, or revokes access if `role` is None. Returns the id in its stored form."""
    services, policy = exchange.services, exchange.services.live.policy
    subject = ids.person(written) or ids.group(written)
    if not subject or re.match(r"-?(0|[0-9]{21})", subject):  # Telegram gives no such number.
        raise Declined("id_needed")
    if subject in policy.admins:
        raise Declined("is_admin", subject=subject)
    if role and role == policy.role_of(subject):
        await shared.drop_grant(services.store, subject)  # From now on, the operator's files decide again.
    else:
        await shared.grant(services.store, subject, role, exchange.incoming.user, exchange.now)
    await services.live.store_changed()
    return subject
