"""Where code is written, and which configurations compile it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from menu import require
from program import ALTERNATE, Order, Program, Unit, Variable


def block(head: str, *lines: str, end: str = "") -> str:
    """Puts lines in braces, and indents all but the directives."""
    body = re.sub(r"(?m)^(?=[^#\n])", "  ", "".join(f"{line}\n" for line in lines if line))
    return f"{head} {{\n{body}}}{end}"


def only_in_alternate(text: str) -> str:
    return f"#ifdef {ALTERNATE}\n{text}\n#endif"


@dataclass
class Place:
    """The present end of one file."""

    program: Program
    unit: Unit
    # Whether all that is written here is for the second configuration only.
    is_skipped: bool

    def moved_to(self, unit: Unit) -> Place:
        return Place(self.program, unit, self.is_skipped)

    def using(self, variable: Variable) -> Use:
        return Use(self.program, self.unit, self.is_skipped, variable)

    def include(self, *headers: str) -> None:
        self.unit.includes.update(headers)

    def define(self, text: str) -> None:
        self.unit.definitions.append(self._guarded(text))

    def run(self, statement: str) -> None:
        self.unit.statements.append(self._guarded(statement))

    def run_first(self, statement: str) -> None:
        """Runs it before main() has used most variables, so before a lazy one is built."""
        self.unit.first_statements.append(self._guarded(statement))

    def run_at_load(self, statements: str) -> None:
        name = self.program.fresh("Early")
        self.define(block(f"static struct {name}", block(f"{name}()", statements),
                          end=f" The{name};"))

    def show(self, expression: str, after: str = "") -> None:
        call = self.program.show(expression) + ";"
        self.run(f"{{ {after} {call} }}" if after else call)

    def function(self, statements: str, signature: str = "void {}()") -> str:
        """Defines a function of this file, and returns its name."""
        name = self.program.fresh("step")
        self.define(block("static " + signature.format(name), statements))
        return name

    def export(self, statements: str, caller: Unit, parameter: str = "", *headers: str) -> str:
        """Defines a function that another file can call, and returns its name."""
        name = self.program.fresh("api")
        head = f"void {name}({parameter})"
        includes = "".join(f"#include {header}\n" for header in headers)
        header = self.program.add_header(name, f"{includes}{head};")
        self.include(header)
        caller.includes.add(header)
        self.define(block(head, statements))
        return name

    def _guarded(self, text: str) -> str:
        return only_in_alternate(text) if self.is_skipped else text


@dataclass
class Use(Place):
    """One variable, to be used at a place."""

    variable: Variable

    @property
    def digest(self) -> str:
        return f"digest({self.variable.value})"

    def require_at_load(self) -> None:
        """A static that is defined here is then also destroyed before the variable."""
        require(self.variable.is_ready_in(self.unit))

    def require_at_exit(self) -> None:
        require(self.variable.order is not Order.THREAD)

    def require_identifier(self) -> None:
        require(self.variable.name.isidentifier() and self.variable.is_named)

    def read_in_main(self, probability: float) -> None:
        """A lazy variable that main() builds dies before the code that was set up for exit."""
        if self.program.chance(probability):
            self.show(self.digest)

    def read_or_change(self) -> str:
        """Statements that print the variable, and may change it first."""
        read = self.program.show(self.digest) + ";"
        if self.variable.is_const or self.program.chance(0.5):
            return read
        return f"{self.variable.value}.push_back({self.program.number()}); {read}"


def anywhere(program: Program) -> Place:
    """In any file, and often where firstuse does not compile it."""
    unit = program.dice.choice(program.all_units)
    may_skip = program.has_alternate and unit.is_seen and not unit.is_only_in_alternate
    return Place(program, unit, may_skip and program.chance(0.6))
