"""Workers, thread_local owners, and mutexes that initializers lock.

Only one thread changes or prints anything at a time, so the output has one order.
"""

from __future__ import annotations

from initializers import VALUES, Site
from menu import Unsuitable, require
from moments import CALLS, EXITS, at_exit, call
from places import Place, Use, block
from program import Dimension, Order, Variable
from uses import USES

THREADS = Dimension.THREADS
# Long enough for a busy machine.
DEADLOCK_SECONDS = 5


def require_threads(place: Place) -> None:
    # dlclose() holds a lock that a worker may need, and a thread_local stops the unloading.
    require(not place.unit.binary.is_unloaded)


class Thread:
    """The code for one thread, with either library."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self.name = name = place.program.fresh("Thread")
        self.is_std = place.unit.may_be_heavy and place.program.chance(0.5)
        place.include("<thread>" if self.is_std else "<pthread.h>")
        self.declaration = f"{'std::thread' if self.is_std else 'pthread_t'} {name};"
        self.join = f"{name}.join();" if self.is_std else f"pthread_join({name}, nullptr);"

    def start(self, statements: str) -> str:
        if self.is_std:
            return f"{self.name} = std::thread({self.place.function(statements)});"
        work = self.place.function(f"{statements}\nreturn nullptr;", "void *{}(void *)")
        return f"pthread_create(&{self.name}, nullptr, {work}, nullptr);"


@CALLS.offer(6, THREADS)
def in_worker(place: Place, statements: str) -> str:
    require_threads(place)
    thread = Thread(place)
    return f"{{ {thread.declaration} {thread.start(statements)} {thread.join} }}"


@USES.offer(4, THREADS)
def from_joined_worker(use: Use) -> None:
    require_threads(use)
    use.run(in_worker(use, use.read_or_change()))


@USES.offer(3, THREADS)
def from_two_workers_at_once(use: Use) -> None:
    require_threads(use)
    # Each would build its own, and a replaced operator new takes no lock.
    require(use.variable.order is not Order.THREAD)
    sums, threads = use.program.fresh("Sums"), [Thread(use), Thread(use)]
    use.define(f"static int {sums}[2];")
    starts = [
        f"{thread.declaration} {thread.start(f'{sums}[{at}] = {use.digest};')}"
        for at, thread in enumerate(threads)
    ]
    use.show(f"{sums}[0] + {sums}[1]", after=" ".join(starts + [each.join for each in threads]))


def add_pool(use: Use, first: str, last: str, lasts_until_exit: bool) -> None:
    """A worker that runs `first` when it starts, and `last` when it is told to stop."""
    program, thread = use.program, Thread(use)
    pool, ready, stop = program.fresh("Pool"), program.fresh("Ready"), program.fresh("Stop")
    use.include("<semaphore.h>")
    use.define(f"static sem_t {ready}, {stop};")
    work = thread.start(f"{first}\nsem_post(&{ready});\nsem_wait(&{stop});\n{last}".strip())
    members = [
        thread.declaration,
        block("void start()", f"sem_init(&{ready}, 0, 0);", f"sem_init(&{stop}, 0, 0);", work,
              f"sem_wait(&{ready});"),
        block("void stop()", f"sem_post(&{stop});", thread.join),
    ]
    is_ready = use.variable.is_ready_in(use.unit)
    stops_itself = lasts_until_exit and is_ready and program.chance(0.6)
    if stops_itself:
        members.append(f"~{pool}() {{ stop(); }}")
    # dlopen() holds that lock too.
    if is_ready and use.unit.binary.kind != "module" and program.chance(0.3):
        members.append(f"{pool}() {{ start(); }}")
    else:
        use.run(f"The{pool}.start();")
    use.define(block(f"static struct {pool}", *members, end=f" The{pool};"))
    if not lasts_until_exit:
        use.run(f"The{pool}.stop();")
    elif not stops_itself:
        at_exit(use, f"The{pool}.stop();")


@EXITS.offer(5, THREADS)
def worker_joined_at_exit(use: Use, statements: str) -> None:
    require_threads(use)
    add_pool(use, "", statements, lasts_until_exit=True)


@USES.offer(8, THREADS)
def held_by_worker(use: Use) -> None:
    require_threads(use)
    use.require_at_exit()
    last = use.program.show("digest(Held)") + ";"
    add_pool(use, f"const auto &Held = {use.variable.value};", last, use.program.chance(0.7))


def define_thread_owner(place: Place, statements: str) -> str:
    """Returns a statement after which they will run when its thread ends."""
    name = place.program.fresh("PerThread")
    # Whether one that a thread never names is built is up to the compiler.
    destructor = block(f"~{name}()", block("if (IsArmed)", statements))
    place.define(block(f"struct {name}", "bool IsArmed = false;", destructor, end=";"))
    place.define(f"static thread_local {name} The{name};")
    return f"The{name}.IsArmed = true;"


@EXITS.offer(1.5, THREADS)
def thread_local_of_main(use: Use, statements: str) -> None:
    require_threads(use)
    use.run_first(define_thread_owner(use, statements))


@USES.offer(3, THREADS)
def from_thread_local_owner(use: Use) -> None:
    require_threads(use)
    use.require_at_exit()
    use.run(in_worker(use, define_thread_owner(use, use.read_or_change())))


@USES.offer(60, THREADS)
def thread_local_from_its_owner(use: Use) -> None:
    # The thread_locals of one file are built in order, so the owner dies first.
    require(use.variable.order is Order.THREAD and use.variable.home is use.unit)
    arm = define_thread_owner(use, use.read_or_change())
    steps = [arm, use.read_or_change()]
    use.program.dice.shuffle(steps)
    use.run(call(use, " ".join(steps)))


@VALUES.offer(1.5, THREADS)
def asks_which_thread(site: Site, container: str) -> str:
    require(site.has_fixed_time)
    site.include("<unistd.h>")
    return f"make<{container}>(gettid() == getpid())"


def define_mutex(place: Place, is_recursive: bool) -> tuple[str, str]:
    """Returns the statements that lock and unlock it."""
    program, name = place.program, place.program.fresh("Lock")
    is_std = place.unit.may_be_heavy and not is_recursive and program.chance(0.7)
    place.include("<mutex>" if is_std else "<pthread.h>")
    kind, start = "std::mutex", ""
    if not is_std:
        kind = "pthread_mutex_t"
        start = " = PTHREAD_" + (
            "RECURSIVE_MUTEX_INITIALIZER_NP" if is_recursive else "MUTEX_INITIALIZER"
        )
    holder = f"struct {name} {{\n  {kind} Mutex{start};\n}};\n"
    mutex, text = program.dice.choice([
        (name, f"static {kind} {name}{start};"),
        (f"The{name}.Mutex", f"{holder}static {name} The{name};"),
        (f"get{name}().Mutex",
         holder + block(f"static {name} &get{name}()", f"static {name} One;", "return One;")),
        (f"{name}::Mutex",
         f"struct {name} {{\n  static {kind} Mutex;\n}};\n{kind} {name}::Mutex{start};"),
    ])
    place.define(text)
    if is_std:
        return f"{mutex}.lock();", f"{mutex}.unlock();"
    return f"pthread_mutex_lock(&{mutex});", f"pthread_mutex_unlock(&{mutex});"


@VALUES.offer(7, THREADS)
def under_lock(site: Site, container: str) -> str:
    if site.unit is None or not site.has_fixed_time:
        raise Unsuitable
    program, place = site.program, Place(site.program, site.unit, is_skipped=False)
    lock, unlock = define_mutex(place, is_recursive=program.chance(0.15))
    body = f"{lock}\nconst int Value = {program.number()};\n{unlock}\nreturn Value;"

    def use_while_locked(variable: Variable) -> None:
        place.include("<unistd.h>")
        read = place.using(variable).read_or_change()
        place.run_first(f"alarm({DEADLOCK_SECONDS}); {lock} {read} {unlock} alarm(0);")

    if program.chance(0.7):
        program.follow_ups.append(use_while_locked)
    return f"make<{container}>({place.function(body, 'int {}()')}())"
