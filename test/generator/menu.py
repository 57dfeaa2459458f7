"""Weighted choices, some of which only programs with a certain dimension may make."""

from __future__ import annotations

from typing import Callable, Generic, ParamSpec, TypeVar

from program import Dimension, Program

P = ParamSpec("P")
R = TypeVar("R")


class Unsuitable(Exception):
    """This choice does not fit here. Raised before anything is written."""


def require(condition: object) -> None:
    if not condition:
        raise Unsuitable


class Menu(Generic[P, R]):
    """Functions to choose from. Each menu needs one that suits every caller."""

    def __init__(self) -> None:
        self._offers: list[tuple[Callable[P, R], float, Dimension | None]] = []

    def offer(
        self, weight: float, dimension: Dimension | None = None
    ) -> Callable[[Callable[P, R]], Callable[P, R]]:
        def register(function: Callable[P, R]) -> Callable[P, R]:
            self._offers.append((function, weight, dimension))
            return function

        return register

    def choose(self, program: Program, /, *arguments: P.args, **keywords: P.kwargs) -> R:
        """Calls one function that suits."""
        offers = [offer for offer in self._offers if offer[2] in (None, *program.allowed)]
        while True:
            at = program.dice.choices(range(len(offers)), [offer[1] for offer in offers])[0]
            function, _, dimension = offers.pop(at)
            try:
                result = function(*arguments, **keywords)
            except Unsuitable:
                continue
            if dimension:
                program.dimensions.add(dimension)
            return result
