"""Turns a seed into a program, the same one every time."""

from __future__ import annotations

# Importing these adds their choices to the menus.
import escapes  # noqa: F401
import owners  # noqa: F401
import process_state  # noqa: F401
import threads  # noqa: F401
from alternate import add_extra_unit
from binaries import add_units
from declarations import DECLARATIONS
from places import Place
from program import Dimension, Program
from uses import USES


def add_declaration(program: Program) -> None:
    # A heavy header is paid for once, so make the most of the file that has it.
    weights = [3 if unit.may_be_heavy else 1 for unit in program.units]
    DECLARATIONS.choose(program, program, program.dice.choices(program.units, weights)[0])
    while program.follow_ups:
        program.follow_ups.pop()(program.variables[-1])


def add_use(program: Program) -> None:
    # Mostly the newest, so that few variables go unused.
    candidates = program.variables[-2:] if program.chance(0.7) else program.variables
    variable = program.dice.choice(candidates)
    unit = program.dice.choice([unit for unit in program.units if variable.is_visible_in(unit)])
    USES.choose(program, Place(program, unit, is_skipped=False).using(variable))


def generate(seed: int, allowed: set[Dimension] | None = None) -> Program:
    program = Program(seed, allowed)
    add_units(program)
    program.dice.choice(program.units).may_be_heavy = program.has_heavy_unit
    add_extra_unit(program)
    for _ in range(program.dice.randint(3, 7)):
        add_declaration(program)
        for _ in range(program.dice.randint(1, 3) if program.variables else 0):
            add_use(program)
    program.hidden_units = [
        unit for unit in program.hidden_units if unit is program.main_unit or not unit.is_empty
    ]
    return program
