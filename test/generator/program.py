"""A program while it is being generated, and what is known about its variables.

Each program must be well defined before the fix, in every link order. So each
variable records when it may be used, and every use is chosen by that.
"""

from __future__ import annotations

import random
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Callable, Generic, TypeVar

INPUTS = Path(__file__).parent / "Inputs"
STANDARDS = (11, 14, 17, 20, 23)
# Defined only in the second configuration, which firstuse never sees.
ALTERNATE = "ALTERNATE"

T = TypeVar("T")


class Menu(Generic[T]):
    """Functions to choose from, each with a weight."""

    def __init__(self) -> None:
        self.weights: dict[T, float] = {}

    def offer(self, weight: float) -> Callable[[T], T]:
        def register(item: T) -> T:
            self.weights[item] = weight
            return item

        return register

    def pick(self, dice: random.Random) -> T:
        return dice.choices(list(self.weights), list(self.weights.values()))[0]


class Unsuitable(Exception):
    """This choice does not fit here. Raised before anything is written."""


def require(condition: object) -> None:
    if not condition:
        raise Unsuitable


class Order(Enum):
    """When a variable is initialized."""

    IN_FILE = auto()  # Before what follows it in its file.
    INLINE = auto()  # Before what follows the header, in every file.
    HEADER_COPY = auto()  # Likewise, but each file has its own.
    UNORDERED = auto()  # A template's member: only some time before main().
    THREAD = auto()  # Before its first use. It dies before any static does.


@dataclass(eq=False)
class Unit:
    """One source file."""

    name: str
    definitions: list[str] = field(default_factory=list)
    # The body of the function that main() calls.
    statements: list[str] = field(default_factory=list)

    def render(self) -> str:
        body = "\n".join(self.statements).replace("\n", "\n  ").replace("\n  #", "\n#")
        run = f"void run_{self.name}() {{\n  {body}\n}}"
        return "\n\n".join(['#include "shared.h"', *self.definitions, run]) + "\n"


@dataclass(eq=False)
class Variable:
    # How to write it at global scope.
    spelling: str
    # The container's type, and the way from the variable to it, such as "[1]".
    container: str
    path: str
    is_const: bool
    order: Order
    # The file that defines it, unless the header does.
    home: Unit | None
    # Whether other files can name it.
    is_shared: bool
    # If it is one of these, `spelling` is the qualifier, "::", and the name.
    namespace: str = ""
    owner: str = ""

    @property
    def value(self) -> str:
        return self.spelling + self.path

    @property
    def name(self) -> str:
        return self.spelling.rpartition("::")[2]

    @property
    def is_named(self) -> bool:
        """False if it is reached through a getter or a macro."""
        return not self.spelling.endswith(")")


class Program:
    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.standard = self.dice.choice(STANDARDS)
        # These two cost several times what the rest does.
        self.uses_std = self.chance(0.03)
        self.has_alternate = self.chance(0.12)
        self.units = [Unit(name) for name in "abc"[: self.dice.choice((2, 2, 2, 3))]]
        self.header: list[str] = []
        self.variables: list[Variable] = []
        self._serial = 0

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def number(self) -> int:
        """Small enough for a char."""
        return self.dice.randint(1, 99)

    def serial(self) -> int:
        self._serial += 1
        return self._serial

    def fresh(self, stem: str) -> str:
        return f"{stem}{self.serial()}"

    def show(self, expression: str) -> str:
        """A call that prints an int, with a tag that finds it in the source."""
        return f"show({self.serial()}, {expression})"

    def visible_in(self, unit: Unit) -> list[Variable]:
        return [v for v in self.variables if v.is_shared or v.home is unit]

    def ready_in(self, unit: Unit | None) -> list[Variable]:
        """Those that code at the present end of this file, or the header, may use at load."""
        if unit is None:
            return [v for v in self.variables if v.order is Order.INLINE]
        anywhere = (Order.INLINE, Order.HEADER_COPY, Order.THREAD)
        return [
            v for v in self.visible_in(unit)
            if v.order in anywhere or (v.order is Order.IN_FILE and v.home is unit)
        ]

    def files(self) -> dict[str, str]:
        runs = [f"run_{unit.name}();" for unit in self.units]
        header = ['#pragma once\n#include "support.h"', *self.header, *(f"void {r}" for r in runs)]
        files = {f"{unit.name}.cpp": unit.render() for unit in self.units}
        calls = "".join(f"  {run}\n" for run in reversed(runs))
        files["a.cpp"] += f"\nint Knob = 1;\n\nint main() {{\n  Knob += 40;\n{calls}}}\n"
        files["shared.h"] = "\n\n".join(header) + "\n"
        return files | support_files(self.uses_std)


def support_files(uses_std: bool) -> dict[str, str]:
    return {
        "support.h": (INPUTS / "support.h").read_text(),
        "containers.h": (INPUTS / ("standard.h" if uses_std else "tiny.h")).read_text(),
    }
