"""Addresses and callbacks that are left with code whose source firstuse cannot see."""

from __future__ import annotations

from declarations import DECLARATIONS, declare_apart
from menu import Menu, require
from moments import CALLS, EXITS, at_exit, call
from places import Place, Use, block
from program import Dimension, Program, Unit
from uses import USES

ESCAPES = Dimension.ESCAPES
VENDOR = '"vendor.h"'

# Each declares a buffer and lends it to a library. It returns the buffer, and the
# statements in which the library uses it for the last time.
LOANS: Menu[[Place], tuple[Use, str]] = Menu()


def finish(use: Use, last_use: str) -> None:
    """Harmless in main(). At exit, it comes after the end of a plain lazy variable."""
    if use.program.chance(0.3):
        use.run(call(use, last_use))
    else:
        at_exit(use, last_use)


@DECLARATIONS.offer(9, ESCAPES)
def lent_buffer(program: Program, unit: Unit) -> None:
    finish(*LOANS.choose(program, Place(program, unit, is_skipped=False)))


def declare_text(place: Place, text: str) -> Use:
    letters = "".join(f"'{letter}', " for letter in text)
    return declare_apart(place, place.program.container_of("char"), f"{{{letters}0}}")


def declare_file(place: Place) -> str:
    name = place.program.fresh("File")
    place.include("<stdio.h>")
    place.define(f"static FILE *{name};")
    return name


@LOANS.offer(3)
def to_setvbuf(place: Place) -> tuple[Use, str]:
    use = declare_apart(place, place.program.container_of("char"), "(200, 0)")
    file, buffer = declare_file(place), use.variable.value
    place.include("<unistd.h>")
    place.run(
        f'{file} = fdopen(dup(1), "w");\n'
        f"setvbuf({file}, {buffer}.data(), _IOFBF, {buffer}.size());\n"
        f'fputs("written to {file}\\n", {file});'
    )
    return use, f"fclose({file});"


@LOANS.offer(1)
def to_fmemopen(place: Place) -> tuple[Use, str]:
    use, file = declare_text(place, "text"), declare_file(place)
    place.run(f'{file} = fmemopen({use.variable.value}.data(), 4, "r");')
    return use, f"{place.program.show(f'fgetc({file})')}; fclose({file});"


@LOANS.offer(3)
def to_putenv(place: Place) -> tuple[Use, str]:
    key = place.program.fresh("KEY")
    use = declare_text(place, f"{key}=1")
    place.include("<stdlib.h>")
    place.run(f"putenv({use.variable.value}.data());")
    read = place.program.show(f'getenv("{key}") != nullptr')
    return use, f'{read}; unsetenv("{key}");'


@LOANS.offer(1)
def to_strtok(place: Place) -> tuple[Use, str]:
    require("strtok" not in place.program.taken)
    place.program.taken.add("strtok")
    use = declare_text(place, "a,b")
    place.include("<string.h>")
    place.run(f'strtok({use.variable.value}.data(), ",");')
    return use, place.program.show('*strtok(nullptr, ",")') + ";"


@LOANS.offer(8)
def to_pubsetbuf(place: Place) -> tuple[Use, str]:
    require(place.unit.may_be_heavy)
    use = declare_apart(place, place.program.container_of("char"), "(200, 0)")
    stream, buffer = place.program.fresh("Stream"), use.variable.value
    place.include("<fstream>")
    place.define(f"static std::ofstream {stream};")
    place.run(
        f"{stream}.rdbuf()->pubsetbuf({buffer}.data(), {buffer}.size());\n"
        f'{stream}.open("/dev/stdout", std::ios::app);\n'
        f'{stream} << "written to {stream}\\n";'
    )
    # Or the stream's own destructor writes the buffer out.
    return use, place.program.dice.choice([f"{stream}.close();", f"{stream}.clear();"])


@LOANS.offer(8)
def to_ostream(place: Place) -> tuple[Use, str]:
    program = place.program
    require(place.unit.may_be_heavy)
    sink, stream = program.fresh("Sink"), program.fresh("Stream")
    place.include("<ostream>")
    overflow = block(
        "int overflow(int Letter) override", "push_back(Letter);",
        program.show("digest<List>(*this)") + ";", "return Letter;",
    )
    place.define(block(f"struct {sink} : List, std::streambuf", overflow, end=";"))
    use = declare_apart(place, sink)
    place.define(f"static std::ostream {stream}(nullptr);")
    place.run(f"{stream}.rdbuf(&{use.variable.value});")
    return use, f"{stream}.put('x');"


def vendor_slot(place: Place) -> int:
    place.include(VENDOR)
    return place.program.serial()


def report_at_exit(use: Use, slot: int) -> None:
    """Has the prebuilt library use a slot at exit, by itself or at our call."""
    if use.variable.is_ready_in(use.unit) and use.program.chance(0.35):
        use.define(f"static vendor::Session Session{slot}{{{slot}}};")
    elif not use.unit.binary.is_unloaded and use.program.chance(0.5):
        use.run_first(f"vendor::reportAtExit({slot});")
    else:
        at_exit(use, f"vendor::report({slot});")


@USES.offer(12, ESCAPES)
def kept_by_vendor(use: Use) -> None:
    use.require_at_exit()
    program, variable, slot = use.program, use.variable, vendor_slot(use)
    # A standard container moves its elements when it grows.
    if (variable.is_const or not program.uses_std) and program.chance(0.5):
        use.run(f"vendor::keepBytes({slot}, {variable.value}.data(), {variable.value}.size());")
    else:
        body = f"return digest(*static_cast<const {variable.container} *>(At));"
        read = use.function(body, "int {}(const void *At)")
        use.run(f"vendor::keepObject({slot}, &{variable.value}, {read});")
    if program.chance(0.3):
        use.run(f"vendor::report({slot});")
    else:
        report_at_exit(use, slot)


@USES.offer(3, ESCAPES)
def shown_to_vendor(use: Use) -> None:
    use.include(VENDOR)
    use.show(f"vendor::checksum({use.variable.value}.data(), {use.variable.value}.size())")


@USES.offer(3, ESCAPES)
def argument_of_on_exit(use: Use) -> None:
    use.require_at_exit()
    require(not use.unit.binary.is_unloaded)
    use.include("<stdlib.h>")
    container = use.variable.container
    read = use.program.show(f"digest(*static_cast<const {container} *>(At))")
    handler = use.function(read + ";", "void {}(int, void *At)")
    use.run(f"on_exit({handler}, const_cast<{container} *>(&{use.variable.value}));")


@EXITS.offer(2, ESCAPES)
def on_exit_handler(use: Use, statements: str) -> None:
    # Unlike those of atexit(), dlclose() does not run these.
    require(not use.unit.binary.is_unloaded)
    use.include("<stdlib.h>")
    use.run_first(f"on_exit({use.function(statements, 'void {}(int, void *)')}, nullptr);")


@EXITS.offer(3, ESCAPES)
def callback_of_vendor(use: Use, statements: str) -> None:
    slot = vendor_slot(use)
    use.run_first(f"vendor::keepCallback({slot}, {use.function(statements)});")
    report_at_exit(use, slot)


@EXITS.offer(1, ESCAPES)
def callback_of_stream(use: Use, statements: str) -> None:
    file, close = declare_file(use), use.function(f"{statements}\nreturn 0;", "int {}(void *)")
    use.run_first(f'{file} = fopencookie(nullptr, "w", {{nullptr, nullptr, nullptr, {close}}});')
    at_exit(use, f"fclose({file});")


@CALLS.offer(2, ESCAPES)
def through_vendor(place: Place, statements: str) -> str:
    place.include(VENDOR)
    return f"vendor::callNow({place.function(statements)});"


@CALLS.offer(1, ESCAPES)
def through_bsearch(place: Place, statements: str) -> str:
    place.include("<stdlib.h>")
    compare = place.function(f"{statements}\nreturn 0;", "int {}(const void *, const void *)")
    return place.program.show(f'bsearch("a", "a", 1, 1, {compare}) != nullptr') + ";"
