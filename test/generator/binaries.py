"""Which binary each file goes in, and the uses that cross from one binary to another."""

from __future__ import annotations

from menu import require
from moments import EXITS, define_static_with_destructor
from places import Place, Use
from program import (
    ARCHIVE, EXECUTABLE, MODULE, SHARED, UNLOADED_MODULE, Dimension, Program, Unit
)
from uses import USES

BINARIES = Dimension.BINARIES


def add_units(program: Program) -> None:
    names = "abc"[: 2 if program.uses_std else program.dice.choice((2, 2, 2, 3))]
    if BINARIES not in program.allowed:
        program.units = [Unit(name, EXECUTABLE) for name in names]
        return
    program.dimensions.add(BINARIES)
    if program.chance(0.2):
        program.units = [Unit(name, SHARED) for name in names]
        program.hidden_units.append(Unit("client", EXECUTABLE, is_seen=False))
        return
    module = program.dice.choice([MODULE, UNLOADED_MODULE])
    others = program.dice.choices([SHARED, ARCHIVE, module], [5, 2, 3], k=len(names) - 1)
    program.units = [Unit(name, binary) for name, binary in zip(names, [EXECUTABLE, *others])]


def choose_client(use: Use) -> Place:
    """A file whose statics are all built after the use's file is, and destroyed before."""
    clients = [
        unit for unit in use.program.callers_of(use.unit)
        if unit.binary.stage > use.unit.binary.stage
    ]
    require(clients)
    return use.moved_to(use.program.dice.choice(clients))


@USES.offer(12, BINARIES)
def called_by_client(use: Use) -> None:
    client = choose_client(use)
    statement = use.export(use.read_or_change(), client.unit) + "();"
    use.program.dice.choice([client.run_at_load, client.run])(statement)


@USES.offer(14, BINARIES)
def called_by_destructor_of_client(use: Use) -> None:
    use.require_at_exit()
    client = choose_client(use)
    use.read_in_main(0.7)
    define_static_with_destructor(client, use.export(use.read_or_change(), client.unit) + "();")


@USES.offer(40, BINARIES)
def named_by_client(use: Use) -> None:
    home = use.variable.home
    require(home and home.binary.stage < use.unit.binary.stage)
    use.require_at_exit()
    if use.program.chance(0.5):
        use.run_at_load(use.read_or_change())
    else:
        use.read_in_main(0.7)
        define_static_with_destructor(use, use.read_or_change())


@EXITS.offer(8, BINARIES)
def destructor_of_client(use: Use, statements: str) -> None:
    client = choose_client(use)
    # These statements may wait for a worker, which dlclose() could block.
    require(not client.unit.binary.is_unloaded)
    define_static_with_destructor(client, use.export(statements, client.unit) + "();")
