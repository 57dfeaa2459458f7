"""The ways to declare a global container."""

from __future__ import annotations

from initializers import Site, initializer, value
from menu import Menu, require
from places import Place, Use
from program import Order, Program, Unit, Variable

DECLARATIONS: Menu[[Program, Unit], None] = Menu()


class Shape:
    """A variable's type: a container, an array of them, or an aggregate that holds one."""

    def __init__(self, site: Site, is_const: bool | None = None, is_plain: bool = False) -> None:
        self.site = site
        program = site.program
        self.is_const = program.chance(0.4) if is_const is None else is_const
        spelled_out = ["std::vector<int>", "std::string"] if program.uses_std else ["Box<int>"]
        self.container = program.dice.choice(["List", *spelled_out, *spelled_out])
        if program.chance(0.08):
            self.container = "Derived"
        elif site.order is Order.IN_FILE and program.chance(0.04):
            self.container = "Loud"

        self.type, self.bounds, self.path = self.container, "", ""
        if not is_plain and program.chance(0.1):
            self.bounds, self.path = "[2]", f"[{program.dice.randrange(2)}]"
        elif not is_plain and program.chance(0.06):
            self.type, self.container, self.path = "Bundle", "List", ".Items"
        if self.is_const:
            self.type = f"const {self.type}" if program.chance(0.8) else f"{self.type} const"

    def declare(self, name: str) -> str:
        return f"{self.type} {name}{self.bounds}"

    def define(self, name: str) -> str:
        return self.declare(name) + self.initializer()

    def initializer(self) -> str:
        if self.bounds:
            return f" = {{{value(self.site, self.container)}, {value(self.site, self.container)}}}"
        if self.path:
            return f" = {{{value(self.site, self.container)}, 3}}"
        return initializer(self.site, self.container, may_be_absent=not self.is_const)

    def record(self, name: str, is_shared: bool, namespace: str = "", owner: str = "") -> None:
        """Lets later code use the variable."""
        site, qualifier = self.site, namespace or owner
        spelling = f"{qualifier}::{name}" if qualifier else name
        site.program.variables.append(
            Variable(spelling, self.container, self.path, self.is_const, site.order, site.unit,
                     is_shared, namespace, owner)
        )


def member_name(program: Program) -> str:
    """Inside a scope of their own, unrelated variables often share a name."""
    return program.dice.choice(["Items", "Names", program.fresh("Field")])


def place(program: Program) -> tuple[str, str]:
    """A name, and its namespace if it has one."""
    if program.chance(0.6):
        return program.fresh("Global"), ""
    return member_name(program), program.fresh("space") + program.dice.choice(["", "", "::inner"])


def inside(namespace: str, text: str) -> str:
    for part in reversed(namespace.split("::")) if namespace else ():
        text = f"namespace {part} {{\n{text}\n}}"
    return text


def file_site(program: Program, unit: Unit, thread_chance: float = 0.1) -> tuple[Site, str]:
    """A place in a source file, and the storage class that it calls for."""
    # A thread_local would keep its module loaded.
    if program.chance(thread_chance) and not unit.binary.is_unloaded:
        return Site(program, Order.THREAD, unit), "thread_local "
    return Site(program, Order.IN_FILE, unit), ""


def declare_apart(where: Place, container: str, initializer: str = "") -> Use:
    """Declares a variable that holds no list of numbers, so only the caller will use it."""
    program, name = where.program, where.program.fresh("Global")
    scope, definition = program.fresh("Scope"), f"{container} {name}{initializer};"
    spelling, text = program.dice.choice([
        (name, f"static {definition}"),
        (name, f"namespace {{\n{definition}\n}}"),
        (f"{scope}::{name}", inside(scope, definition)),
        (f"{scope}::{name}", f"struct {scope} {{\n  static {container} {name};\n}};\n"
                             f"{container} {scope}::{name}{initializer};"),
    ])
    where.define(text)
    return where.using(Variable(spelling, container, "", False, Order.IN_FILE, where.unit, False))


@DECLARATIONS.offer(6)
def file_local(program: Program, unit: Unit) -> None:
    site, storage = file_site(program, unit)
    shape, (name, namespace) = Shape(site), place(program)
    # The same name in several files, for different variables.
    if program.chance(0.3) and all(v.spelling != "Cache" for v in program.visible_in(unit)):
        name, namespace = "Cache", ""
    forms = ["static {};", "namespace {{\n{};\n}}"] + (["{};"] if shape.is_const else [])
    text = program.dice.choice(forms).format(storage + shape.define(name))
    unit.definitions.append(inside(namespace, text))
    shape.record(name, False, namespace)


@DECLARATIONS.offer(1)
def deduced(program: Program, unit: Unit) -> None:
    shape, name = Shape(Site(program, Order.IN_FILE, unit), is_plain=True), program.fresh("Global")
    const = "const " if shape.is_const else ""
    unit.definitions.append(f"static {const}auto {name} = {value(shape.site, shape.container)};")
    shape.record(name, False)


@DECLARATIONS.offer(1.5)
def several_declarators(program: Program, unit: Unit) -> None:
    shape = Shape(Site(program, Order.IN_FILE, unit), is_plain=True)
    names = [program.fresh("Global") for _ in range(program.dice.randint(2, 3))]
    declarators = [name + shape.initializer() for name in names]
    if program.chance(0.4):
        pointer = program.fresh("Pointer")
        declarators.insert(program.dice.randint(0, 2), f"*{pointer} = nullptr")
        unit.statements.append(program.show(f"{pointer} == nullptr") + ";")
    unit.definitions.append(f"static {shape.type} {', '.join(declarators)};")
    for name in names:
        shape.record(name, False)


@DECLARATIONS.offer(1)
def made_by_macro(program: Program, unit: Unit) -> None:
    shape = Shape(Site(program, Order.IN_FILE, unit), is_plain=True)
    stem, define, read = program.fresh("Made"), program.fresh("DEFINE"), program.fresh("READ")
    unit.definitions.append(
        f"#define {define}(Key, N) static {shape.type} {stem}##Key(2, N)\n"
        f"#define {read}(Key) {stem}##Key\n"
        f"{define}(Left, {program.number()});\n{define}(Right, {program.number()});"
    )
    for key in ("Left", "Right"):
        shape.record(program.dice.choice([stem + key, f"{read}({key})"]), False)


@DECLARATIONS.offer(5)
def external(program: Program, unit: Unit) -> None:
    site, storage = file_site(program, unit)
    shape, (name, namespace) = Shape(site), place(program)
    program.header.append(inside(namespace, f"extern {storage}{shape.declare(name)};"))
    if namespace and program.chance(0.4):
        unit.definitions.append(f"{storage}{shape.define(f'{namespace}::{name}')};")
    else:
        unit.definitions.append(inside(namespace, f"{storage}{shape.define(name)};"))
    shape.record(name, True, namespace)


@DECLARATIONS.offer(1)
def external_without_header(program: Program, unit: Unit) -> None:
    users = program.callers_of(unit)
    require(any(other in program.units for other in users))
    shape, name = Shape(Site(program, Order.IN_FILE, unit), False), program.fresh("Global")
    unit.definitions.append(shape.define(name) + ";")
    shape.record(name, False)
    user = program.dice.choice([other for other in users if other in program.units])
    read = program.show(f"digest({name}{shape.path})")
    user.statements.append(f"{{ extern {shape.declare(name)}; {read}; }}")


@DECLARATIONS.offer(1.5)
def copied_from_header(program: Program, unit: Unit) -> None:
    # A mutable one would be duplicated state, whose fix is meant to change behaviour.
    shape = Shape(Site(program, Order.HEADER_COPY, None), is_const=True)
    name, namespace = place(program)
    storage = program.dice.choice(["", "static "])
    program.header.append(inside(namespace, f"{storage}{shape.define(name)};"))
    shape.record(name, True, namespace)


@DECLARATIONS.offer(3)
def inline_variable(program: Program, unit: Unit) -> None:
    require(program.standard >= 17)
    shape, (name, namespace) = Shape(Site(program, Order.INLINE, None)), place(program)
    program.header.append(inside(namespace, f"inline {shape.define(name)};"))
    shape.record(name, True, namespace)


def add_class(shape: Shape, owner: str, name: str, member: str) -> None:
    """Declares a class whose static member is public, or private behind a getter."""
    program = shape.site.program
    if shape.path or program.chance(0.7):
        program.header.append(f"struct {owner} {{\n  {member};\n}};")
        shape.record(name, True, owner=owner)
    else:
        getter = f"static {shape.type} &get() {{ return {name}; }}"
        program.header.append(f"class {owner} {{\n  {member};\n\npublic:\n  {getter}\n}};")
        shape.record(f"{owner}::get()", True)


@DECLARATIONS.offer(4)
def static_member(program: Program, unit: Unit) -> None:
    site, storage = file_site(program, unit, thread_chance=0.05)
    shape, owner, name = Shape(site), program.fresh("Owner"), member_name(program)
    unit.definitions.append(f"{storage}{shape.define(f'{owner}::{name}')};")
    add_class(shape, owner, name, f"static {storage}{shape.declare(name)}")


@DECLARATIONS.offer(3)
def inline_member(program: Program, unit: Unit) -> None:
    require(program.standard >= 17)
    shape, name = Shape(Site(program, Order.INLINE, None, in_class=True)), member_name(program)
    keywords = program.dice.choice(["inline static", "static inline"])
    add_class(shape, program.fresh("Owner"), name, f"{keywords} {shape.define(name)}")


@DECLARATIONS.offer(3)
def template_member(program: Program, unit: Unit) -> None:
    is_inline = program.standard >= 17 and program.chance(0.4)
    shape = Shape(Site(program, Order.UNORDERED, None, in_class=is_inline))
    owner, name = program.fresh("Pattern"), member_name(program)
    member = f"inline static {shape.define(name)}" if is_inline else f"static {shape.declare(name)}"
    text = f"template <class T> struct {owner} {{\n  {member};\n}};"
    if not is_inline:
        text += f"\ntemplate <class T> {shape.define(f'{owner}<T>::{name}')};"
    program.header.append(text)
    for argument in ("int", "long"):
        shape.record(name, True, owner=f"{owner}<{argument}>")

    if not is_inline and not shape.path and program.chance(0.5):
        shape.site = Site(program, Order.IN_FILE, unit)
        declarator = "template <> " + shape.declare(f"{owner}<char>::{name}")
        program.header.append(declarator + ";")
        unit.definitions.append(f"{declarator} = {value(shape.site, shape.container)};")
        shape.record(name, True, owner=f"{owner}<char>")


@DECLARATIONS.offer(0.7)
def variable_template(program: Program, unit: Unit) -> None:
    require(program.standard >= 14)
    shape = Shape(Site(program, Order.UNORDERED, None), is_const=False, is_plain=True)
    name = program.fresh("Family")
    program.header.append(f"template <class T> {shape.define(name)};")
    for argument in ("int", "long"):
        shape.record(f"{name}<{argument}>", True)
