"""Sending requests to a server, and sending them again while it is busy or away.

This is the only module that sees the key. Its errors are raised without their causes, which may quote a header.
"""

import json
import os
import re
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from typing import Any, TypeVar

import requests
import tenacity
from requests.adapters import HTTPAdapter
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from gardenpath.errors import GardenpathError, log, quote_excerpt
from gardenpath.models.server.settings import KEY_VARIABLE, Server
from gardenpath.prose import count_things

T = TypeVar("T")
U = TypeVar("U")

MAX_ANSWER_BYTES = 256 * 2**20
_TIMEOUTS = (10, 300)  # The seconds to wait for a connection, and for an answer.
_RETRY_SECONDS = 600  # A large model takes minutes to start again.
_RETRY_SECONDS_AT_FIRST = 10  # A server that has never answered most likely has another address.
_BACKOFF = tenacity.wait_exponential(multiplier=0.5, max=30) + tenacity.wait_random(0, 0.5)
_TOO_MANY_REQUESTS = 429
_BUSY_STATUSES = (408, 409, 425, _TOO_MANY_REQUESTS)
_BAD_REQUEST_STATUSES = (400, 413, 422)
_INTERNAL_ERROR = 500
_ATTEMPTS_AFTER_INTERNAL_ERROR = 3
_ATTEMPTS_BEFORE_TELLING = 4


class RequestRefusedError(GardenpathError):
    """The server is there, but gave no usable answer to this request. The caller knows what that means."""


class BadRequestError(RequestRefusedError):
    """The server finds fault with the request itself, as it does if a text is too long."""


class _PassingError(Exception):
    """A failure after which the same request may succeed."""

    def __init__(self, problem: str, status: int | None = None, wait_seconds: float = 0) -> None:
        super().__init__(problem)
        self.status = status
        self.wait_seconds = wait_seconds


class Connection:
    """The way to one server. `label` opens each message about it."""

    def __init__(self, spec: Server) -> None:
        self.spec = spec
        self.label = f"{spec.name}: the server at {spec.source}"
        self.is_proven = False  # The caller sets this once it knows that the server understands its requests.
        self._key = _read_key(spec.api_key_variable)
        self._has_answered = False
        self._is_cancelled = threading.Event()
        self._session = requests.Session()
        self._session.auth = self._add_key  # This also keeps requests from sending the passwords of ~/.netrc.
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, HTTPAdapter(pool_maxsize=spec.concurrency))

    def fetch_json(self, path: str, body: dict[str, Any] | None = None) -> Any:
        """Get the path, or post the body to it, and return the answer."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_PassingError),
            wait=_choose_wait,
            stop=self._should_give_up,
            sleep=self._sleep,
            before_sleep=self._tell_of_wait,
            reraise=True,
        )
        try:
            return retrying(self._send_once, path, body)
        except _PassingError as error:
            if self._may_be_refusal(error):
                raise RequestRefusedError(str(error)) from None
            raise GardenpathError(
                f"{self.label} {error}. {_suggest_remedy(error)}, and run again: cached scores are kept. To wait "
                f"longer than {self._retry_seconds:g} seconds, set 'retry_seconds' in a study."
            ) from None

    def run_concurrently(self, ask: Callable[[T], U], questions: Sequence[T]) -> list[U]:
        """Return the answers in order. The first error, or Ctrl-C, ends the waiting of all the others."""
        pool = ThreadPoolExecutor(self.spec.concurrency)
        try:
            futures = [pool.submit(ask, question) for question in questions]
            for future in as_completed(futures):
                future.result()
            return [future.result() for future in futures]
        finally:
            self._is_cancelled.set()
            pool.shutdown(cancel_futures=True)
            self._is_cancelled.clear()

    def _send_once(self, path: str, body: dict[str, Any] | None) -> Any:
        if self._is_cancelled.is_set():
            raise GardenpathError(f"{self.label} is not asked any more, since another request has failed.")
        method, address = "GET" if body is None else "POST", f"{self.spec.source}/{path}"
        try:
            with self._session.request(
                method, address, json=body, timeout=_TIMEOUTS, allow_redirects=False, stream=True
            ) as response:
                content = self._receive(response)
        except ValueError:
            raise GardenpathError(f"{self.label} cannot be asked. Check its address, and that of any proxy.") from None
        except OSError as error:  # All the errors of requests are of this kind.
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise GardenpathError(
                    f"{self.label} has a certificate that cannot be verified. If your institution issued it, name "
                    "the file of its authority in the environment variable REQUESTS_CA_BUNDLE."
                ) from None
            raise _PassingError(f"did not answer ({type(error).__name__})") from None
        self._has_answered = True
        self._check_status(response, content)
        return self._read_answer(content)

    def _receive(self, response: requests.Response) -> bytes:
        content = bytearray()
        for chunk in response.iter_content(2**16):
            content += chunk
            if len(content) > MAX_ANSWER_BYTES:
                raise GardenpathError(
                    f"{self.label} sent an answer of more than the limit of {MAX_ANSWER_BYTES // 2**20} MB. Check its "
                    "address, or lower 'batch_size'."
                )
        return bytes(content)

    def _read_answer(self, content: bytes) -> Any:
        try:
            answer = json.loads(content)
        except ValueError:
            # An answer that states no length looks whole even if its connection broke.
            kind = _PassingError if self.is_proven else RequestRefusedError
            raise kind("answered with something other than JSON") from None
        if isinstance(answer, dict) and answer.get("error") and not answer.get("choices"):
            raise RequestRefusedError(f"answered with an error, {self._quote_complaint(content)}")
        return answer

    def _check_status(self, response: requests.Response, content: bytes) -> None:
        status = response.status_code
        if status < 300:
            return
        if status < 400:  # The new address is not quoted, since it may hold a token.
            raise GardenpathError(
                f"{self.label} redirects to another address, and neither the key nor the text is sent on. Give the "
                "final address, which often differs only in beginning with https."
            )
        if status in (401, 403):  # The answer is not quoted, since it often shows a part of the key.
            problem = "did not accept the key" if self._key else "needs a key"
            raise GardenpathError(
                f"{self.label} {problem} (status {status}). Put a valid one into the environment variable "
                f"{self.spec.api_key_variable}."
            )
        problem = f"answered with status {status}, {self._quote_complaint(content)}"
        if status in _BUSY_STATUSES or (status >= _INTERNAL_ERROR and status != 501):
            raise _PassingError(problem, status, _read_retry_after(response))
        raise BadRequestError(problem) if status in _BAD_REQUEST_STATUSES else RequestRefusedError(problem)

    def _quote_complaint(self, content: bytes) -> str:
        """Return the server's own words for an error, without the key."""
        complaint: Any = content.decode("utf-8", "replace")
        with suppress(ValueError):
            complaint = json.loads(complaint)
        for field in ("error", "detail", "message"):
            if isinstance(complaint, dict) and field in complaint:
                complaint = complaint[field]
        text = str(complaint).replace(self._key, "[key]") if self._key else str(complaint)
        return quote_excerpt(" ".join(text.split()), 300)

    def _add_key(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    @property
    def _retry_seconds(self) -> float:
        if self.spec.retry_seconds is not None:
            return self.spec.retry_seconds
        return _RETRY_SECONDS if self._has_answered else _RETRY_SECONDS_AT_FIRST

    def _may_be_refusal(self, error: _PassingError) -> bool:
        """Some servers report an internal error for every request that they do not understand."""
        return error.status == _INTERNAL_ERROR and not self.is_proven

    def _should_give_up(self, state: tenacity.RetryCallState) -> bool:
        if self._may_be_refusal(_get_error(state)) and state.attempt_number >= _ATTEMPTS_AFTER_INTERNAL_ERROR:
            return True
        return tenacity.stop_before_delay(self._retry_seconds)(state)

    def _sleep(self, seconds: float) -> None:
        self._is_cancelled.wait(seconds)

    def _tell_of_wait(self, state: tenacity.RetryCallState) -> None:
        if state.attempt_number == _ATTEMPTS_BEFORE_TELLING:
            log.info(f"{self.label} {_get_error(state)}. Trying again for up to {self._retry_seconds:g} seconds.")


def _read_key(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not key and variable != KEY_VARIABLE:
        raise GardenpathError(f"The environment variable {variable} is not set. Put the server's key into it.")
    if not re.fullmatch(r"[!-~]*", key) or "\\" in key:
        raise GardenpathError(
            f"The environment variable {variable} has a character that no key has. Set it to the key alone, without "
            "'Bearer', spaces or quotation marks."
        )
    return key


def _suggest_remedy(error: _PassingError) -> str:
    if error.wait_seconds:
        return f"It asks for a wait of {count_things(error.wait_seconds, 'second')}. Let that time pass"
    if error.status == _TOO_MANY_REQUESTS:
        return "Lower 'concurrency' in a study, or check your allowance on that server"
    return "Check the address and that the server is running"


def _read_retry_after(response: requests.Response) -> float:
    """Return the seconds for which the server asks to be left alone. The header holds a number or a date."""
    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0


def _choose_wait(state: tenacity.RetryCallState) -> float:
    return max(_BACKOFF(state), _get_error(state).wait_seconds)


def _get_error(state: tenacity.RetryCallState) -> _PassingError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, _PassingError)
    return error
