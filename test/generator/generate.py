"""Turns a seed into a program, the same one every time."""

from __future__ import annotations

from declarations import DECLARATIONS
from program import Program, Unsuitable
from uses import USES, Use


def add_declaration(program: Program) -> None:
    unit = program.dice.choice(program.units)
    while True:
        try:
            return DECLARATIONS.pick(program.dice)(program, unit)
        except Unsuitable:
            continue


def add_use(program: Program) -> None:
    # Mostly the newest, so that few variables go unused.
    candidates = program.variables[-2:] if program.chance(0.7) else program.variables
    variable = program.dice.choice(candidates)
    unit = program.dice.choice([u for u in program.units if variable in program.visible_in(u)])
    while True:
        try:
            return USES.pick(program.dice)(Use(program, unit, variable))
        except Unsuitable:
            continue


def generate(seed: int) -> Program:
    program = Program(seed)
    for _ in range(program.dice.randint(3, 7)):
        add_declaration(program)
        for _ in range(program.dice.randint(1, 3)):
            add_use(program)
    return program
