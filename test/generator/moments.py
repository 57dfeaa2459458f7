"""The ways to have any statements run, at once or at exit. Each runs them exactly once."""

from __future__ import annotations

from menu import Menu
from places import Place, Use, block

# These return a statement that runs them. Not for use at load.
CALLS: Menu[[Place, str], str] = Menu()
# These run them after the rest of main(), while the use's variable still lives.
EXITS: Menu[[Use, str], None] = Menu()


def call(place: Place, statements: str) -> str:
    return CALLS.choose(place.program, place, statements)


def at_exit(use: Use, statements: str) -> None:
    EXITS.choose(use.program, use, statements)


@CALLS.offer(8)
def in_place(place: Place, statements: str) -> str:
    return statements


@CALLS.offer(1)
def through_function(place: Place, statements: str) -> str:
    return f"{place.function(statements)}();"


def define_static_with_destructor(place: Place, statements: str) -> None:
    name = place.program.fresh("Late")
    destructor = block(f"~{name}()", statements)
    place.define(block(f"static struct {name}", destructor, end=f" The{name};"))


@EXITS.offer(4)
def static_destructor(use: Use, statements: str) -> None:
    use.require_at_load()
    define_static_with_destructor(use, statements)


@EXITS.offer(1.5)
def destructor_of_local_static(use: Use, statements: str) -> None:
    name = use.program.fresh("Late")
    use.define(block(f"struct {name}", block(f"~{name}()", statements), end=";"))
    use.run_first(f"static {name} The{name};")


@EXITS.offer(1.5)
def atexit_handler(use: Use, statements: str) -> None:
    use.run_first(f"atexit({use.function(statements)});")
