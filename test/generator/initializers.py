"""The ways to give a container its first value."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable

from menu import Menu, Unsuitable, require
from program import ALTERNATE, Order, Program, Unit, Variable


@dataclass
class Site:
    """Where an initializer is written."""

    program: Program
    order: Order
    # None for the header.
    unit: Unit | None
    in_class: bool = False

    @property
    def has_fixed_time(self) -> bool:
        """If not, the initializer must neither have an effect nor read what changes."""
        return self.order not in (Order.UNORDERED, Order.THREAD)

    def include(self, *headers: str) -> None:
        (self.unit.includes if self.unit else self.program.header_includes).update(headers)

    def other_variable(self) -> Variable:
        ready = self.program.ready_in(self.unit)
        require(self.has_fixed_time and ready)
        return self.program.dice.choice(ready)


VALUES: Menu[[Site, str], str] = Menu()


@VALUES.offer(4)
def temporary(site: Site, container: str) -> str:
    return container + arguments(site, "({})" if site.program.chance(0.5) else "{{{}}}")


@VALUES.offer(4)
def call(site: Site, container: str) -> str:
    return f"make<{container}>({site.program.number()})"


@VALUES.offer(3)
def lambda_call(site: Site, container: str) -> str:
    number = site.program.number()
    return f"[]() -> {container} {{ {container} R(1, 2); R.push_back({number}); return R; }}()"


@VALUES.offer(4)
def other_global(site: Site, container: str) -> str:
    other = site.other_variable()
    if other.container == container and site.program.chance(0.7):
        return other.value
    return f"make<{container}>(digest({other.value}))"


@VALUES.offer(2)
def other_global_through_function(site: Site, container: str) -> str:
    other = site.other_variable()
    if site.unit is None:
        raise Unsuitable
    name = site.program.fresh("peek")
    site.unit.definitions.append(f"static int {name}() {{ return digest({other.value}); }}")
    return f"make<{container}>({name}())"


@VALUES.offer(1.5)
def side_effect(site: Site, container: str) -> str:
    require(site.has_fixed_time)
    effect = site.program.dice.choice(["++Knob", site.program.show("Knob"), site.program.show("7")])
    return f"make<{container}>({effect})"


@VALUES.offer(1.5)
def changing_state(site: Site, container: str) -> str:
    require(site.has_fixed_time)
    return f"make<{container}>(Knob)"


def value(site: Site, container: str) -> str:
    """An expression of the container's type."""
    return VALUES.choose(site.program, site, container)


def arguments(site: Site, brackets: str) -> str:
    """Two numbers, which mean one thing in parentheses and another in braces."""
    program = site.program
    count, element = program.dice.randint(1, 4), program.number()
    if program.has_alternate and program.chance(0.15):
        return brackets.format(f"{count},\n#ifdef {ALTERNATE}\n  5\n#else\n  {element}\n#endif\n")
    comment = " /* not ; or } */" if program.chance(0.1) else ""
    return brackets.format(f"{count},{comment} {element}")


def initializer(site: Site, container: str, may_be_absent: bool) -> str:
    """What follows the name of a variable that is itself a container."""
    forms: list[Callable[[], str]] = [
        lambda: arguments(site, "{{{}}}"),
        lambda: " = " + arguments(site, "{{{}}}"),
        lambda: " = " + value(site, container),
        lambda: " = " + value(site, container),
        lambda: f"{{{value(site, container)}}}",
    ]
    if not site.in_class:
        forms += [lambda: arguments(site, "({})"), lambda: f"(({value(site, container)}))"]
    if may_be_absent:
        forms += [lambda: "", lambda: "{}"]
    return site.program.dice.choice(forms)()
