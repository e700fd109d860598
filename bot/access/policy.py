"""Who is let in, and under which role."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator

from bot.access import ids
from bot.runtime.errors import AccessError
from knowledge.cards import Strict
from knowledge.loading import Loader
from knowledge.rights import Role, RoleError, narrow
from knowledge.tables import Tables

FULL = "all"  # The role that every deployment has.
MISTYPED = (yaml.scanner.ScannerError, yaml.parser.ParserError)
CAUSES = {
    "string_type": "should be a name",
    "tuple_type": "should be a list, such as [a, b]",
    "extra_forbidden": "unknown key",
}


def _no_blank_keys(role: Any) -> Any:
    """A key left blank would otherwise mean no restriction at all."""
    if not isinstance(role, Mapping) or not role:
        raise ValueError(f"a role needs tables, hidden or rows; for no limits use the built-in role {FULL!r}")
    if blank := [key for key, value in role.items() if value is None]:
        raise ValueError(f"{blank[0]} is blank")
    return role


def _id(read: Callable[[str], str | None]) -> AfterValidator:
    def check(written: str) -> str:
        if stored := read(written):
            return stored
        raise ValueError("an id is a number: positive for a user, negative for a group; or else mattermost:ID")

    return AfterValidator(check)


def _in_mattermost(group: str) -> str:
    if ids.messenger_of(group) != ids.MATTERMOST:
        raise ValueError("only a Mattermost channel can give its members a role")
    return group


class AccessFile(Strict):
    version: Literal[1, "1"] = 1
    roles: dict[str, Annotated[Role, BeforeValidator(_no_blank_keys)]] = Field({})
    users: dict[Annotated[str, _id(ids.person)], str] = Field({})
    groups: dict[Annotated[str, _id(ids.group)], str] = Field({})
    members: dict[Annotated[str, _id(ids.group), AfterValidator(_in_mattermost)], str] = Field({})

    @model_validator(mode="after")
    def _roles_exist(self) -> Self:
        if FULL in self.roles:
            raise ValueError(f"roles: {FULL!r} is built in; choose another name")
        for subject, role in [*self.users.items(), *self.groups.items(), *self.members.items()]:
            if role != FULL and role not in self.roles:
                raise ValueError(f"{subject} has the role {role!r}, which is not under roles")
        return self


def read_access_file(path: Path) -> AccessFile:
    try:
        content = yaml.load(path.read_bytes(), Loader)
        if not isinstance(content, dict):
            raise AccessError(f"{path}: expected the keys roles, users and groups")
        return AccessFile.model_validate(content)
    except OSError as error:
        raise AccessError(f"{path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = "; look for a tab, a no-break space or a missing quote" * isinstance(error, MISTYPED)
        raise AccessError(f"{path}: line {line}: {error.problem}{advice}") from None
    except yaml.YAMLError:
        raise AccessError(f"{path}: must be text saved as UTF-8") from None
    except ValidationError as error:
        first = error.errors()[0]
        cause = CAUSES.get(first["type"], first["msg"].removeprefix("Value error, "))
        where = ".".join(str(part) for part in first["loc"] if part != "[key]")
        raise AccessError(": ".join(filter(None, (str(path), where, cause)))) from None


def check_roles(file: AccessFile, tables: Tables) -> None:
    """Raises if a role names what the cards do not have."""
    for name, role in file.roles.items():
        try:
            narrow(tables, role)
        except RoleError as error:
            raise AccessError(f"ACCESS_FILE: roles.{name}.{error}") from None


@dataclass(frozen=True)
class Rights:
    role: Role = field(default_factory=Role)
    admin: bool = False

    @cached_property
    def fingerprint(self) -> str:
        """A hash of what the role allows. Renaming the role does not change it."""
        limits = json.dumps(self.role.model_dump(exclude_defaults=True), sort_keys=True)
        return hashlib.sha256(limits.encode()).hexdigest()[:16]


EVERY_RIGHT = Rights(admin=True)


@dataclass(frozen=True)
class Policy:
    """The access that the operator has configured. Grants made in the chat override it."""

    users: frozenset[str] = frozenset()
    admins: frozenset[str] = frozenset()
    file: AccessFile = field(default_factory=AccessFile)

    @cached_property
    def roles(self) -> Mapping[str, Rights]:
        return {FULL: Rights()} | {name: Rights(role) for name, role in self.file.roles.items()}

    def role_of(self, subject: str) -> str | None:
        """The name of a user's or a group's role."""
        return (
            self.file.users.get(subject) or self.file.groups.get(subject) or (FULL if subject in self.users else None)
        )

    def rights(
        self, user: str, group: str | None, grants: Mapping[str, str | None], member_of: str | None = None
    ) -> Rights | None:
        """In a group everyone has the group's role, admins too, because everyone reads the answer."""
        if user in self.admins:
            if group is None:
                return EVERY_RIGHT
        elif user in grants and grants[user] is None:
            return None
        subject = group or user
        role = grants.get(subject, self.role_of(subject) or self.file.members.get(member_of or ""))
        return self.roles.get(role) if role else None
