"""What differs between models is a value: the model's profile."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from larkfield.files import RECORDINGS, BadInput, checked, read_toml

URL = r"https?://([^\s/@]+@)?([\w.-]+|\[[\da-fA-F:.]+\])(:\d{1,5})?([/?]\S*)?"
Price = Annotated[float, Field(ge=0, allow_inf_nan=False)]


def require_url(base_url: str) -> str:
    if not re.fullmatch(URL, base_url):
        raise BadInput("The base URL must look like http://localhost:11434/v1")
    return base_url


class Profile(BaseModel, frozen=True, extra="forbid"):
    """A model: where it answers, what it costs, and how to ask it. A table of `models.toml`."""

    name: str = Field(min_length=1)  # its recordings and results go by this
    served_as: str | None = None  # the name that the server knows, if that is another
    base_url: Annotated[str, AfterValidator(require_url)] | None = None
    key_variable: str | None = None  # the name of the environment variable that holds the key
    prices: tuple[Price, Price] | None = None  # dollars for a million tokens, in and out
    temperature: float = Field(default=0.3, ge=0, le=2)  # above zero, so that repeats can differ
    examples: bool = False  # worked examples help a small model, and only cost a large one tokens


class Profiles(dict[str, Profile]):
    """Profiles by name. A model that has none gets the defaults."""

    def __missing__(self, name: str) -> Profile:
        return checked(Profile, "The model", {"name": name})

    def add(self, profile: Profile) -> None:
        """What a profile leaves unsaid stays as it was."""
        said = profile.model_dump(exclude_unset=True)
        if profile.base_url not in (None, self[profile.name].base_url):
            said.setdefault("key_variable", None)  # one server's key never goes to another
        self[profile.name] = self[profile.name].model_copy(update=said)


def with_shipped(own: Iterable[Profile]) -> Profiles:
    profiles = Profiles()
    for profile in *profiles_in(RECORDINGS / "models.toml"), *own:
        profiles.add(profile)
    return profiles


def profiles_in(path: Path) -> list[Profile]:
    profiles = []
    for name, table in read_toml(path).items() if path.exists() else ():
        if not isinstance(table, dict) or any(isinstance(value, dict) for value in table.values()):
            raise BadInput(f'{path}, {name}: start each model with its name in quotes: ["a.b:7b"].')
        profiles.append(checked(Profile, f"{path}, model {name}", table | {"name": name}))
    return profiles
