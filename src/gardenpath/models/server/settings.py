"""The entry of a served model in a study."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, Literal
from urllib.parse import urlsplit

from pydantic import Field, NonNegativeFloat, field_validator, model_validator

from gardenpath.errors import GardenpathError
from gardenpath.io.settings import IdleSetting
from gardenpath.models.settings import ModelSettings

KEY_VARIABLE = "GARDENPATH_API_KEY"
_KEYS_OF_DELIVERY = ("api_key_variable", "concurrency", "batch_size", "retry_seconds")


class Server(ModelSettings):
    type: Literal["server"] = "server"
    source: str  # The address up to and including /v1.
    model: str | None = None  # The server's name for the model. It is not needed if the server lists only one.
    identity: str | None = Field(default=None, min_length=1)  # The user's label for the weights, wherever they run.
    api_key_variable: str = KEY_VARIABLE
    concurrency: int = Field(default=8, ge=1, le=256)
    batch_size: int = Field(default=16, ge=1, le=1024)
    retry_seconds: NonNegativeFloat | None = None

    is_neural: ClassVar[bool] = False  # No network runs on this machine.

    @model_validator(mode="before")
    @classmethod
    def _refuse_secrets(cls, entry: Any) -> Any:
        """These errors are no ValueErrors, since pydantic would quote the secret in an error of its own."""
        if not isinstance(entry, dict):
            return entry
        refuse_credentials(str(entry.get("source", "")))
        # A study that someone else wrote must not be able to send just any variable to its server.
        variable = str(entry.get("api_key_variable") or KEY_VARIABLE)
        if "api_key" in entry or not re.fullmatch(rf"{KEY_VARIABLE}\w*", variable):
            raise GardenpathError(
                f"The model '{entry.get('name')}' takes its key from the environment variable {KEY_VARIABLE}. For "
                f"a second key, set 'api_key_variable' to a name that begins alike, such as {KEY_VARIABLE}_LAB."
            )
        return entry

    @field_validator("source")
    @classmethod
    def _check_address(cls, source: str) -> str:
        parts = urlsplit(source)
        if not is_address(source) or not parts.hostname or parts.port == 0 or re.search(r"\s", source):
            raise ValueError("write the server's address, as in http://HOST:PORT/v1.")
        return re.sub(r"(/chat)?/completions$", "", source.rstrip("/"))

    def refuse_impossible_settings(self) -> None:
        self.refuse_changed(
            ["temperature", "entropy", "word_boundary"], "a server gives only the probabilities of the text's tokens"
        )
        self.refuse_changed(["device", "precision"], "that is chosen when the server is started")

    def find_idle_settings(self) -> Iterator[IdleSetting]:
        """Yield nothing, since every setting that cannot act is refused."""
        yield from ()

    def dump_scoring_settings(self) -> dict[str, Any]:
        left_out = {"grid", *_KEYS_OF_DELIVERY}
        if self.identity:
            left_out.add("source")
        return self.model_dump(mode="json", exclude=left_out)


def is_address(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def refuse_address_without_scheme(source: str) -> None:
    """Stop at `HOST:PORT/v1`, which would otherwise be looked for on the Hugging Face Hub."""
    if re.match(r"[\w.-]+:\d+(/|$)", source) and not Path(source).exists():
        raise GardenpathError("A server's address begins with http:// or https://, as in http://HOST:PORT/v1.")


def refuse_credentials(address: str) -> None:
    """Stop if an address has a part that can hold a secret, since addresses are written to logs and results."""
    if any(mark in address for mark in "@?#"):
        raise GardenpathError(
            "A server's address cannot hold a user name, a password or a query, since it is written to logs and "
            f"results. Write it as in http://HOST:PORT/v1, and put the key into the variable {KEY_VARIABLE}."
        )
