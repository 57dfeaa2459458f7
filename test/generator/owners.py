"""Containers whose type does not say what destroying their elements does."""

from __future__ import annotations

from dataclasses import dataclass

from declarations import DECLARATIONS, declare_apart
from menu import Menu, require
from moments import EXITS, at_exit
from places import Place, Use, block
from program import Dimension, Program, Unit

OWNERS = '"owners.h"'


@dataclass
class Handle:
    """A type that can own an object of any class derived from Part."""

    type: str
    headers: list[str]
    # Expressions that make one, with PAYLOAD for the class.
    makers: list[str]


HANDLES: Menu[[Place], Handle] = Menu()


@HANDLES.offer(1)
def own_pointer_to_base(place: Place) -> Handle:
    return Handle("Owned", [], ["Owned(new PAYLOAD)"])


@HANDLES.offer(1)
def own_any(place: Place) -> Handle:
    return Handle("Erased", [], ["Erased(new PAYLOAD)"])


@HANDLES.offer(14)
def function(place: Place) -> Handle:
    require(place.unit.may_be_heavy)
    makers = [
        "[](PAYLOAD Held) { return std::function<void()>([Held] { (void)Held; }); }(PAYLOAD())",
        "std::function<void()>(std::bind([](const Part &) {}, PAYLOAD()))",
    ]
    return Handle("std::function<void()>", ["<functional>"], makers)


@HANDLES.offer(7)
def shared_pointer(place: Place) -> Handle:
    require(place.unit.may_be_heavy)
    makers = ["std::shared_ptr<void>(new PAYLOAD)", "std::make_shared<PAYLOAD>()"]
    return Handle("std::shared_ptr<void>", ["<memory>"], makers)


@HANDLES.offer(0.7)
def standard_any(place: Place) -> Handle:
    # Its header is light.
    require(place.program.standard >= 17)
    return Handle("std::any", ["<any>"], ["std::any(PAYLOAD())"])


@HANDLES.offer(5)
def pointer_to_base(place: Place) -> Handle:
    require(place.unit.may_be_heavy)
    return Handle("std::unique_ptr<Part>", ["<memory>"], ["std::unique_ptr<Part>(new PAYLOAD)"])


@HANDLES.offer(6)
def pointer_to_stream(place: Place) -> Handle:
    require(place.unit.may_be_heavy)
    header = place.program.add_header("stream", "#include <ostream>\n\n" + block(
        "template <class T> struct StreamWith : std::ostream",
        "StreamWith() : std::ostream(nullptr) {}", "T Held;", end=";",
    ))
    pointer = "std::unique_ptr<std::ostream>"
    return Handle(pointer, ["<memory>", header], [f"{pointer}(new StreamWith<PAYLOAD>)"])


def make_payload(place: Place, handle: Handle, statements: str) -> str:
    """An expression for a handle whose end runs the statements."""
    name = place.program.fresh("Payload")
    place.include(OWNERS, *handle.headers)
    destructor = block(f"~{name}()", block("if (Last.IsHeld)", statements)) if statements else ""
    place.define(block(f"struct {name} : Part", "Baton Last;", destructor, end=";"))
    return place.program.dice.choice(handle.makers).replace("PAYLOAD", name)


def declare_owner(place: Place, handle: Handle) -> tuple[Use, str]:
    """Returns an empty owner, and a pattern for the statement that gives it a handle."""
    program = place.program
    place.include(OWNERS, *handle.headers)
    if program.chance(0.75):
        use = declare_apart(place, program.container_of(handle.type))
        return use, f"{use.variable.value}.push_back({{}});"
    name = program.fresh("Keeper")
    place.define(block(f"struct {name} : List", f"{handle.type} Held;", end=";"))
    use = declare_apart(place, name)
    return use, f"{use.variable.value}.Held = {{}};"


def give(place: Place, statement: str) -> None:
    """For the owner's own file, where it is ready."""
    if place.program.chance(0.25):
        place.run_at_load(statement)
    else:
        place.run(statement)


@DECLARATIONS.offer(14, Dimension.OWNERS)
def erased_owner(program: Program, unit: Unit) -> None:
    place = Place(program, unit, is_skipped=False)
    handle = HANDLES.choose(program, place)
    use, store = declare_owner(place, handle)
    # One that prints nothing may be destroyed at any time, or never.
    last_words = program.show("0") + ";" if program.chance(0.7) else ""
    is_skipped = program.has_alternate and program.chance(0.4)
    clients = [other for other in program.callers_of(unit) if not other.binary.is_unloaded]
    if clients and program.chance(0.35):
        client = Place(program, program.dice.choice(clients), is_skipped)
        parameter, moved = f"{handle.type} Given", f"static_cast<{handle.type} &&>(Given)"
        add = use.export(store.format(moved), client.unit, parameter, OWNERS, *handle.headers)
        client.run(f"{add}({make_payload(client, handle, last_words)});")
    else:
        giver = Place(program, unit, is_skipped)
        give(giver, store.format(make_payload(giver, handle, last_words)))
    # Exit-time code that uses the owner, or only prints before it.
    if program.chance(0.8):
        subject = program.dice.choice([f"{use.variable.value}.size()", "0"])
        at_exit(use, program.show(subject) + ";")


@EXITS.offer(5, Dimension.OWNERS)
def erased_destructor(use: Use, statements: str) -> None:
    use.require_at_load()
    handle = HANDLES.choose(use.program, use)
    made = make_payload(use, handle, statements)
    if use.program.chance(0.4):
        use.define(f"static {handle.type} {use.program.fresh('Handle')} = {made};")
    else:
        give(use, declare_owner(use, handle)[1].format(made))


@DECLARATIONS.offer(4, Dimension.OWNERS)
def owner_of_unflushed_file(program: Program, unit: Unit) -> None:
    require(unit.may_be_heavy)
    handle = Handle("std::unique_ptr<std::ostream>", ["<fstream>", "<memory>"], [])
    use, store = declare_owner(Place(program, unit, is_skipped=False), handle)
    stream, opened = program.fresh("Stream"), 'new std::ofstream("/dev/stdout", std::ios::app)'
    use.run(f'std::ostream *{stream} = {opened};\n*{stream} << "written to {stream}\\n";')
    use.run(store.format(f"{handle.type}({stream})"))
    if program.chance(0.6):
        at_exit(use, program.show(f"{use.variable.value}.size()") + ";")
