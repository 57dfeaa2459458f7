"""Code that only the second configuration compiles. firstuse is told of the first alone."""

from __future__ import annotations

from dataclasses import replace

from menu import require
from moments import at_exit
from places import Use, only_in_alternate
from program import ALTERNATE, Dimension, Program, Unit
from uses import USES, during_exit

SECOND = Dimension.ALTERNATE


def add_extra_unit(program: Program) -> None:
    if program.has_alternate and program.chance(0.5):
        binary = program.dice.choice(program.units).binary
        program.hidden_units.append(Unit("extra", binary, is_only_in_alternate=True))


def require_compiled(use: Use) -> None:
    require(not use.is_skipped and not use.unit.is_only_in_alternate)


def use_in_any_way(use: Use) -> None:
    if use.program.chance(0.4):
        use.require_at_exit()
        during_exit(use)
    else:
        USES.choose(use.program, use)


@USES.offer(8, SECOND)
def skipped_branch(use: Use) -> None:
    require_compiled(use)
    show = use.program.show
    if use.program.chance(0.6):
        use.run(f"#ifdef {ALTERNATE}\n{show(use.digest)};\n#else\n{show('0')};\n#endif")
        return
    macro = use.program.fresh("TRACE")
    use.define(
        f"#ifdef {ALTERNATE}\n#define {macro}(X) {show('X')}\n"
        f"#else\n#define {macro}(X) (void)0\n#endif"
    )
    use.run(f"{macro}({use.digest});")


@USES.offer(3, SECOND)
def skipped_namesake(use: Use) -> None:
    use.require_identifier()
    name = use.variable.name
    use.run(only_in_alternate(f"{{ int {name} = 4; {use.program.show(name)}; }}"))


@USES.offer(10, SECOND)
def wholly_skipped(use: Use) -> None:
    require_compiled(use)
    use_in_any_way(replace(use, is_skipped=True))


@USES.offer(25, SECOND)
def from_extra_unit(use: Use) -> None:
    require_compiled(use)
    extras = [unit for unit in use.program.hidden_units if unit.is_only_in_alternate]
    require(extras and use.variable.is_visible_in(extras[0]))
    use_in_any_way(replace(use, unit=extras[0]))


@USES.offer(5, SECOND)
def skipped_part_of_exit(use: Use) -> None:
    require_compiled(use)
    use.require_at_exit()
    use.read_in_main(0.7)
    at_exit(use, only_in_alternate(use.read_or_change()))


@USES.offer(4, SECOND)
def skipped_call_at_exit(use: Use) -> None:
    """The skipped text does not name the variable, only a function that uses it."""
    require_compiled(use)
    use.require_at_exit()
    helper = use.function(use.read_or_change())
    use.run(f"{helper}();")
    if use.program.chance(0.5):
        at_exit(use, only_in_alternate(f"{helper}();"))
    else:
        at_exit(replace(use, is_skipped=True), f"{helper}();")
