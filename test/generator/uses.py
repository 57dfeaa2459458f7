"""The ways to use a variable. Each prints something that a wrong rewrite would change."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable

from program import ALTERNATE, Menu, Order, Program, Unit, Variable, require


@dataclass
class Use:
    """One variable, to be used at the present end of one file."""

    program: Program
    unit: Unit
    variable: Variable

    @property
    def digest(self) -> str:
        return f"digest({self.variable.value})"

    def define(self, text: str) -> None:
        self.unit.definitions.append(text)

    def run(self, statement: str) -> None:
        self.unit.statements.append(statement)

    def show(self, expression: str, after: str = "") -> None:
        call = self.program.show(expression) + ";"
        self.run(f"{{ {after} {call} }}" if after else call)

    def require_at_load(self) -> None:
        require(self.variable in self.program.ready_in(self.unit))

    def require_at_exit(self) -> None:
        require(self.variable.order is not Order.THREAD)

    def require_identifier(self) -> None:
        require(self.variable.name.isidentifier() and self.variable.is_named)

    def read_or_change(self) -> str:
        """Statements that print the variable, and may change it first."""
        read = self.program.show(self.digest) + ";"
        if self.variable.is_const or self.program.chance(0.5):
            return read
        return f"{self.variable.value}.push_back({self.program.number()}); {read}"


USES: Menu[Callable[[Use], None]] = Menu()


@USES.offer(10)
def directly(use: Use) -> None:
    use.run(use.read_or_change())


@USES.offer(2)
def range_for(use: Use) -> None:
    use.run(f"for (int Each : {use.variable.value}) {use.program.show('Each')};")


@USES.offer(2)
def macro_body(use: Use) -> None:
    macro = use.program.fresh("VALUE")
    use.define(f"#define {macro} {use.digest}")
    use.show(f"{macro} + {macro}")


@USES.offer(2)
def macro_argument(use: Use) -> None:
    macro = use.program.fresh("TWICE")
    # The text of a stringized argument is behaviour too.
    second = "sizeof(#X)" if use.program.chance(0.25) else "(X).size()"
    use.define(f"#define {macro}(X) (digest(X) + {second})")
    use.show(f"{macro}({use.variable.value})")


@USES.offer(0.7)
def macro_with_two_meanings(use: Use) -> None:
    use.require_identifier()
    require(use.variable.spelling == use.variable.name)
    macro, name = use.program.fresh("EITHER"), use.variable.name
    use.define(f"#define {macro} sizeof({name})")
    use.show(macro)
    use.show(macro, after=f"char {name}[3];")


@USES.offer(12)
def skipped_branch(use: Use) -> None:
    require(use.program.has_alternate)
    show = use.program.show
    if use.program.chance(0.7):
        use.run(f"#ifdef {ALTERNATE}\n{show(use.digest)};\n#else\n{show('0')};\n#endif")
        return
    macro = use.program.fresh("TRACE")
    use.define(
        f"#ifdef {ALTERNATE}\n#define {macro}(X) {show('X')}\n"
        f"#else\n#define {macro}(X) (void)0\n#endif"
    )
    use.run(f"{macro}({use.digest});")


@USES.offer(3)
def skipped_namesake(use: Use) -> None:
    require(use.program.has_alternate)
    use.require_identifier()
    name = use.variable.name
    use.run(f"#ifdef {ALTERNATE}\n{{ int {name} = 4; {use.program.show(name)}; }}\n#endif")


@USES.offer(2)
def in_lambda(use: Use) -> None:
    if use.program.standard >= 14 and use.program.chance(0.5):
        use.show(f"[&Held = {use.variable.value}](auto N) {{ return digest(Held) + N; }}(1)")
    else:
        capture = use.program.dice.choice(["", "=", "&"])
        use.show(f"[{capture}] {{ return {use.digest}; }}()")


@USES.offer(2)
def default_argument(use: Use) -> None:
    name, variable = use.program.fresh("defaulted"), use.variable
    parameter = f"const {variable.container} &From = {variable.value}"
    use.define(f"static int {name}({parameter}) {{ return digest(From); }}")
    use.show(f"{name}()")


@USES.offer(1)
def member_initializer(use: Use) -> None:
    name = use.program.fresh("Holder")
    use.define(f"struct {name} {{\n  int Value = {use.digest};\n}};")
    use.show(f"{name}().Value")


@USES.offer(5)
def using_declaration(use: Use) -> None:
    variable = use.variable
    require(variable.namespace)
    unqualified = f"digest({variable.name}{variable.path})"
    using = use.program.dice.choice([variable.spelling, f"namespace {variable.namespace}"])
    if use.program.chance(0.5):
        use.show(unqualified, after=f"using {using};")
    else:
        space = use.program.fresh("borrower")
        use.define(f"namespace {space} {{\nusing {using};\n}}")
        use.show(f"digest({space}::{variable.name}{variable.path})")


@USES.offer(4)
def through_object(use: Use) -> None:
    variable = use.variable
    require(variable.owner)
    access = use.program.dice.choice(["Object.", "(&Object)->"])
    use.show(
        f"digest({access}{variable.name}{variable.path})",
        after=f"{variable.owner} Object; (void)Object;",
    )


@USES.offer(3)
def dependent_member(use: Use) -> None:
    variable, program = use.variable, use.program
    require(variable.owner)
    reader, member = program.fresh("readMember"), variable.name + variable.path
    use.define(f"template <class T> int {reader}() {{ return digest(T::{member}); }}")
    use.show(f"{reader}<{variable.owner}>()")
    if not variable.path and program.chance(0.3):
        other = program.fresh("Namesake")
        use.define(f"struct {other} {{\n  static const int {member} = 6;\n}};")
        use.show(f"{reader}<{other}>()")


@USES.offer(3)
def unevaluated(use: Use) -> None:
    spelling, value = use.variable.spelling, use.variable.value
    require(use.variable.is_named)
    questions = [
        f"sizeof({spelling})",
        f"sizeof {spelling}",
        f"IsReference<decltype({spelling})>::Value",
        f"IsReference<decltype(({spelling}))>::Value",
        f"noexcept({value}.size())",
    ]
    use.show(use.program.dice.choice(questions))


@USES.offer(1.5)
def copy_with_deduced_type(use: Use) -> None:
    variable = use.variable
    require(variable.is_named and not variable.path and not variable.is_const)
    types = [f"decltype({variable.spelling})", "auto"]
    if use.program.standard >= 14:
        types.append("decltype(auto)")
    copy = f"{use.program.dice.choice(types)} Copy = {variable.spelling}; Copy.push_back(9);"
    use.show(f"digest(Copy) - {use.digest}", after=copy)


@USES.offer(2)
def address(use: Use) -> None:
    value = use.variable.value
    use.show(f"digest(*At) + (At == &{value})", after=f"const auto *At = &{value};")


@USES.offer(1)
def stored_address(use: Use) -> None:
    # The address may be taken before the variable is initialized; main() reads through it.
    name, variable = use.program.fresh("Alias"), use.variable
    if use.program.chance(0.5):
        use.define(f"static const {variable.container} *const {name}[] = {{&{variable.value}}};")
        use.show(f"digest(*{name}[0])")
    else:
        use.define(f"static const {variable.container} &{name} = {variable.value};")
        use.show(f"digest({name})")


@USES.offer(0.4)
def template_argument(use: Use) -> None:
    variable = use.variable
    require(variable.is_named and not variable.path and variable.order is not Order.THREAD)
    name = use.program.fresh("readAt")
    use.define(
        f"template <const {variable.container} *At> int {name}() {{ return digest(*At); }}"
    )
    use.show(f"{name}<&{variable.spelling}>()")


@USES.offer(2)
def shadowed(use: Use) -> None:
    use.require_identifier()
    name, variable = use.variable.name, use.variable
    use.show(f"{name} + digest(::{variable.value})", after=f"int {name} = 5;")


@USES.offer(6)
def from_constructor(use: Use) -> None:
    use.require_at_load()
    name = use.program.fresh("Early")
    use.define(f"static struct {name} {{\n  {name}() {{ {use.read_or_change()} }}\n}} The{name};")


@USES.offer(2)
def from_scalar_initializer(use: Use) -> None:
    use.require_at_load()
    name = use.program.fresh("Snapshot")
    use.define(f"static const int {name} = {use.digest};")
    use.show(name)


@USES.offer(4)
def from_destructor(use: Use) -> None:
    # Constructed after the variable, so destroyed before it.
    use.require_at_load()
    use.require_at_exit()
    name = use.program.fresh("Late")
    use.define(f"static struct {name} {{\n  ~{name}() {{ {use.read_or_change()} }}\n}} The{name};")


@USES.offer(1.5)
def from_destructor_of_local_static(use: Use) -> None:
    use.require_at_exit()
    name = use.program.fresh("Late")
    use.define(f"struct {name} {{\n  ~{name}() {{ {use.read_or_change()} }}\n}};")
    # First, so that a lazy variable is built later than this object, and dies earlier.
    use.unit.statements.insert(0, f"static {name} The{name};")


@USES.offer(1.5)
def from_atexit_handler(use: Use) -> None:
    use.require_at_exit()
    name = use.program.fresh("farewell")
    use.define(f"static void {name}() {{ {use.read_or_change()} }}")
    use.unit.statements.insert(0, f"atexit({name});")
