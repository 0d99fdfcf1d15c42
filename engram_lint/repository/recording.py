"""Records each question that a run asks of the world, and its answer, so that the cache can ask them again."""

import contextlib
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
# The function's name, then its arguments. For a method of an Inquiry, the first of those is the store's identity.
Question = tuple[Any, ...]

QUESTIONS: dict[str, Callable[..., Any]] = {}


class Recording:
    def __init__(self) -> None:
        self.answers: dict[Question, bytes] = {}
        # False once a question has had two answers: something was saved while we read.
        self.is_consistent = True

    def add(self, question: Question, answer: object) -> None:
        mark = mark_of(answer)
        self.is_consistent &= self.answers.setdefault(question, mark) == mark


_current: Recording | None = None


@contextlib.contextmanager
def recording() -> Iterator[Recording]:
    global _current
    _current = Recording()
    try:
        yield _current
    finally:
        _current = None


def mark_of(answer: object) -> bytes:
    """The same bytes for the same answer, in any process."""
    if isinstance(answer, bytes):
        from hashlib import blake2b

        return blake2b(answer, digest_size=16).digest()
    return ascii((type(answer), answer.errno) if isinstance(answer, OSError) else answer).encode()


def question(function: Callable[P, T]) -> Callable[P, T]:
    """Its arguments are strings, numbers and tuples of those, and its answer has a `repr` that says all of it."""
    name = function.__qualname__
    is_method = "." in name
    QUESTIONS[name] = function

    @wraps(function)
    def ask(*arguments: P.args, **keywords: P.kwargs) -> T:
        global _current
        record = _current
        if record is None:
            return function(*arguments, **keywords)
        assert not keywords, "only positional arguments are recorded"
        given: tuple[Any, ...] = arguments
        asked = (name, given[0].identity, *given[1:]) if is_method else (name, *given)
        # What it asks in turn is part of its answer.
        _current = None
        try:
            answer = function(*arguments, **keywords)
        except (OSError, ValueError) as error:
            record.add(asked, error)
            raise
        finally:
            _current = record
        record.add(asked, answer)
        return answer

    return ask
