"""A program while it is being generated, and what is known about its variables.

Each program must be well defined before the fix, in every link order. So each
variable records when it may be used, and every use is chosen by that.
"""

from __future__ import annotations

import random
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Callable

STANDARDS = (11, 14, 17, 20, 23)
# Defined only in the second configuration, which firstuse never sees.
ALTERNATE = "ALTERNATE"


class Dimension(Enum):
    """A family of choices. A program has few, or one refusal would hide the other faults."""

    THREADS = "threads"
    ESCAPES = "escapes"
    STATE = "process-state"
    OWNERS = "erased-owners"
    BINARIES = "several-binaries"
    ALTERNATE = "second-configuration"


class Order(Enum):
    """When a variable is initialized."""

    IN_FILE = auto()  # Before what follows it in its file.
    INLINE = auto()  # Before what follows the header, in every file.
    HEADER_COPY = auto()  # Likewise, but each file has its own.
    UNORDERED = auto()  # A template's member: only some time before main().
    THREAD = auto()  # Before its first use. It dies before any static does.


@dataclass(frozen=True)
class Binary:
    name: str
    # As in make_project.py.
    kind: str
    # Its code may name what binaries of no higher rank define.
    rank: int
    # It is initialized after those of a lower stage, and destroyed before them.
    stage: int
    # If main() closes it, no pointer into it may be left for exit.
    is_unloaded: bool = False


SHARED = Binary("core", "shared", rank=0, stage=0)
ARCHIVE = Binary("parts", "static", rank=1, stage=1)
EXECUTABLE = Binary("program", "program", rank=2, stage=1)
MODULE = Binary("plugin", "module", rank=3, stage=2)
UNLOADED_MODULE = Binary("plugin", "module", rank=3, stage=2, is_unloaded=True)


@dataclass(eq=False)
class Unit:
    """One source file."""

    name: str
    binary: Binary
    # False for a client whose source firstuse is not given. It names no container.
    is_seen: bool = True
    is_only_in_alternate: bool = False
    # Whether it may include <functional>, <thread>, streams and the like.
    may_be_heavy: bool = False
    # As they follow `#include`.
    includes: set[str] = field(default_factory=set)
    definitions: list[str] = field(default_factory=list)
    # main() runs the first statements of every file, then the others.
    first_statements: list[str] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)

    @property
    def file(self) -> str:
        return self.name + (".cpp" if self.is_seen else ".unseen")

    @property
    def is_empty(self) -> bool:
        return not (self.definitions or self.first_statements or self.statements)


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

    def is_visible_in(self, unit: Unit) -> bool:
        is_linked = self.home is None or self.home.binary.rank <= unit.binary.rank
        return self.home is unit or (self.is_shared and is_linked and unit.is_seen)

    def is_ready_in(self, unit: Unit) -> bool:
        """Whether code at the present end of this file may use it at load."""
        if not self.is_visible_in(unit) or self.order is Order.UNORDERED:
            return False
        if self.order is not Order.IN_FILE or self.home is unit:
            return True
        return self.home is not None and self.home.binary.stage < unit.binary.stage


class Program:
    def __init__(self, seed: int, allowed: set[Dimension] | None = None) -> None:
        self.dice = random.Random(seed)
        drawn = {dimension for dimension in Dimension if self.chance(0.22)}
        self.allowed = drawn if allowed is None else allowed
        # Those of them that a choice has come from.
        self.dimensions: set[Dimension] = set()
        # These two cost five times what the rest does, and twice that from C++20 on.
        self.uses_std = self.chance(0.012)
        self.has_heavy_unit = self.chance(0.07)
        is_costly = self.uses_std or self.has_heavy_unit
        self.standard = self.dice.choices(STANDARDS, (12, 12, 12, 1, 1) if is_costly else None)[0]

        # The files that declare containers, and that every build and firstuse see.
        self.units: list[Unit] = []
        # Those that are hidden from firstuse, or from the first configuration.
        self.hidden_units: list[Unit] = []
        self.header: list[str] = []
        self.header_includes: set[str] = set()
        self.other_headers: dict[str, str] = {}
        self.variables: list[Variable] = []
        # What an initializer wants done with its variable, once that is declared.
        self.follow_ups: list[Callable[[Variable], None]] = []
        # What a process has only one of, and is in use.
        self.taken: set[str] = set()
        self._serial = 0

    @property
    def has_alternate(self) -> bool:
        return Dimension.ALTERNATE in self.allowed

    @property
    def all_units(self) -> list[Unit]:
        return self.units + self.hidden_units

    @property
    def main_unit(self) -> Unit:
        return next(unit for unit in self.all_units if unit.binary is EXECUTABLE)

    @property
    def base_unit(self) -> Unit:
        """One whose definitions every file can link to."""
        return min(self.units, key=lambda unit: unit.binary.rank)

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

    def container_of(self, element: str) -> str:
        return f"{'std::vector' if self.uses_std else 'Box'}<{element}>"

    def add_header(self, name: str, text: str) -> str:
        """Returns what follows `#include`."""
        self.other_headers[f"{name}.h"] = f"#pragma once\n{text}\n"
        return f'"{name}.h"'

    def callers_of(self, unit: Unit) -> list[Unit]:
        """The other files that can link to this one, in every configuration."""
        return [
            other for other in self.all_units
            if other is not unit and other.binary.rank >= unit.binary.rank
            and not (unit.is_only_in_alternate or other.is_only_in_alternate)
        ]

    def visible_in(self, unit: Unit) -> list[Variable]:
        return [v for v in self.variables if v.is_visible_in(unit)]

    def ready_in(self, unit: Unit | None) -> list[Variable]:
        """Those that code at the present end of this file, or the header, may use at load."""
        if unit is None:
            return [v for v in self.variables if v.order is Order.INLINE]
        return [v for v in self.variables if v.is_ready_in(unit)]
