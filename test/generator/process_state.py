"""State that an initializer reads or changes, so that it matters when the initializer runs."""

from __future__ import annotations

from dataclasses import dataclass

from declarations import DECLARATIONS
from initializers import VALUES, Site
from menu import Menu, require
from moments import call
from places import anywhere, block
from program import EXECUTABLE, Dimension, Program, Unit


@dataclass
class State:
    headers: list[str]
    # Expressions: those that give an int, and those after which it is another.
    reads: list[str]
    writes: list[str]


STATES: Menu[[Site], State] = Menu()


@STATES.offer(3)
def environment(site: Site) -> State:
    key, entry = '"GENERATED"', 'const_cast<char *>("GENERATED=1")'
    reads = [f"getenv({key}) != nullptr", f"secure_getenv({key}) != nullptr"]
    return State(["<stdlib.h>"], reads, [f'setenv({key}, "1", 1)', f"putenv({entry})"])


@STATES.offer(2)
def working_folder(site: Site) -> State:
    reads = [
        'access("shared.h", F_OK) == 0',
        "[]() -> int { char Path[2]; return getcwd(Path, 2) != nullptr; }()",
    ]
    return State(["<unistd.h>"], reads, ['chdir("/")'])


@STATES.offer(2)
def c_locale(site: Site) -> State:
    reads = ["int(MB_CUR_MAX)", "setlocale(LC_CTYPE, nullptr)[1]", "iswalpha(0xe9) != 0"]
    writes = ['setlocale(LC_ALL, "C.UTF-8")', 'setlocale(LC_CTYPE, "C.UTF-8")']
    return State(["<locale.h>", "<stdlib.h>", "<wctype.h>"], reads, writes)


@STATES.offer(14)
def global_locale(site: Site) -> State:
    require(site.unit and site.unit.may_be_heavy)
    # The locale would outlive the code of its facet.
    require(not any(unit.binary.is_unloaded for unit in site.program.units))
    header = site.program.add_header("comma", "#include <locale>\n#include <sstream>\n\n" + block(
        "struct Comma : std::numpunct<char>",
        "char do_decimal_point() const override { return ','; }", end=";",
    ))
    reads = [
        "std::use_facet<std::numpunct<char>>(std::locale()).decimal_point()",
        "[]() -> int { std::ostringstream Text; Text << 0.5; return Text.str()[1]; }()",
    ]
    return State([header], reads, ["std::locale::global(std::locale(std::locale(), new Comma))"])


@STATES.offer(2)
def error_number(site: Site) -> State:
    writes = ["errno = ERANGE", 'strtol("99999999999999999999", nullptr, 10)']
    return State(["<errno.h>", "<stdlib.h>"], ["errno == ERANGE"], writes)


@STATES.offer(2)
def rounding_mode(site: Site) -> State:
    reads = ["fegetround() == FE_DOWNWARD", 'strtod("0.1", nullptr) < 0.1']
    return State(["<fenv.h>", "<stdlib.h>"], reads, ["fesetround(FE_DOWNWARD)"])


def change_somewhere(program: Program, state: State) -> None:
    place = anywhere(program)
    place.include(*state.headers)
    write = f"(void)({program.dice.choice(state.writes)});"
    if program.chance(0.2):
        place.run_at_load(write)
    else:
        place.run_first(call(place, write))


def read_state(site: Site, container: str, state: State) -> str:
    site.include(*state.headers)
    return f"make<{container}>({site.program.dice.choice(state.reads)})"


@VALUES.offer(30, Dimension.STATE)
def reads_process_state(site: Site, container: str) -> str:
    require(site.has_fixed_time)
    program, state = site.program, STATES.choose(site.program, site)
    # The rest are harmless, unless another choice changes this state.
    if program.chance(0.65):
        change_somewhere(program, state)
    elif program.chance(0.4):
        change_somewhere(program, STATES.choose(program, site))
    return read_state(site, container, state)


@VALUES.offer(4, Dimension.STATE)
def changes_process_state(site: Site, container: str) -> str:
    require(site.has_fixed_time)
    program, state = site.program, STATES.choose(site.program, site)
    reader = anywhere(program)
    reader.include(*state.headers)
    reader.run_first(program.show(program.dice.choice(state.reads)) + ";")
    site.include(*state.headers)
    return f"make<{container}>(((void)({program.dice.choice(state.writes)}), 3))"


@VALUES.offer(5, Dimension.BINARIES)
@VALUES.offer(8, Dimension.ALTERNATE)
def reads_setting(site: Site, container: str) -> str:
    """Unlike Knob, it may have no writer that firstuse compiles, or none in its binary."""
    require(site.has_fixed_time)
    program, name = site.program, site.program.fresh("Setting")
    program.base_unit.definitions.append(f"int {name} = 1;")
    state = State([program.add_header(name, f"extern int {name};")], [name], [f"{name} += 2"])
    if program.chance(0.75):
        change_somewhere(program, state)
    return read_state(site, container, state)


@DECLARATIONS.offer(2.5, Dimension.STATE)
def replaced_operator_new(program: Program, _: Unit) -> None:
    place = anywhere(program)
    # The sanitizer's comes before a library's. One that no tool could see would forbid every fix.
    require(place.unit.binary is EXECUTABLE and place.unit.is_seen and "new" not in program.taken)
    program.taken.add("new")
    place.include("<stdlib.h>")
    count = program.dice.choice(["", "++Allocations;", "Allocations += IsCounting;"])
    lines = ["static int Allocations;"] if count else []
    if "IsCounting" in count:
        lines.append("static bool IsCounting;")
        place.run_first("IsCounting = true;")
    for form in ("", "[]"):
        lines.append(block(f"void *operator new{form}(size_t Size)", count, "return malloc(Size);"))
        for size in ("", ", size_t") if program.standard >= 14 else ("",):
            lines.append(f"void operator delete{form}(void *At{size}) noexcept {{ free(At); }}")
    place.define("\n".join(lines))
    if count:
        place.show("Allocations")
