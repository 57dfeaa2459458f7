"""The ways to use a variable. Each prints something that a wrong rewrite would change."""

from __future__ import annotations

from menu import Menu, require
from moments import at_exit, call
from places import Use
from program import Order

USES: Menu[[Use], None] = Menu()


@USES.offer(10)
def directly(use: Use) -> None:
    use.run(call(use, use.read_or_change()))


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
    use.run_at_load(use.read_or_change())


@USES.offer(2)
def from_scalar_initializer(use: Use) -> None:
    use.require_at_load()
    name = use.program.fresh("Snapshot")
    use.define(f"static const int {name} = {use.digest};")
    use.show(name)


@USES.offer(7)
def during_exit(use: Use) -> None:
    use.require_at_exit()
    use.read_in_main(0.6)
    at_exit(use, use.read_or_change())
