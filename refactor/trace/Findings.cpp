//===- Findings.cpp - What a traced run did wrong -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/trace/Findings.h"
#include "checks/model/Catalogue.h"
#include "refactor/audit/DebugInfo.h"
#include "refactor/audit/Inventory.h"
#include "refactor/audit/Runtimes.h"
#include "refactor/audit/SymbolName.h"
#include "refactor/project/Files.h"
#include "refactor/trace/Frames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace firstuse::binary;

namespace firstuse::trace {
namespace {

/// The code that the loader or exit() ran.
struct Culprit {
  /// Such as "the initializer of 'Lanes'".
  std::string Description;
  std::string Name;
  Position Where;
  /// A real path.
  std::string Binary;
};

std::string quoted(const Frame &Of) {
  return Of.HasSymbol ? "'" + Of.Function + "'" : Of.Function;
}

class Judge {
public:
  Judge(const Settings &Options, StringRef Root)
      : Root(Root), Known(Options), RuntimeNames(Options), Frames(Root) {}

  void take(const Event &Next) {
    switch (Next.Kind) {
    case EventKind::Mapped:
      return takeBinary(Next.Subject);
    case EventKind::RuntimeMapped:
      return takeRuntime(Next);
    case EventKind::Unwatched:
      if (!is_contained(Result.Unwatched, shown(Next.Subject)))
        Result.Unwatched.push_back(shown(Next.Subject));
      return;
    case EventKind::CallAtLoad:
    case EventKind::CallAtExit:
    case EventKind::CallInHandler:
      return takeCall(Next);
    }
  }

  Verdict Result;

private:
  std::string shown(StringRef Path) const {
    return shortPath(realPath(Path), Root).str();
  }

  void add(Diagnostic Found) {
    if (Reported.insert(Found.Check + Found.Where.Path + Found.Subject).second)
      Result.Findings.push_back(std::move(Found));
  }

  void takeBinary(StringRef Path) {
    const Binary *File = Paths.insert(Path).second ? Files.open(Path) : nullptr;
    if (!File || !Files.Given.insert(File))
      return;
    ++Result.BinariesSeen;
    if (!RuntimeNames.familyOf(*File).empty() || !holdsStaticRuntime(*File))
      return;
    WithStaticRuntime.insert(File);
    Result.WithStaticRuntime.push_back(sys::path::filename(Path).str());
  }

  std::string familyOf(StringRef Path) {
    const Binary *File = Files.open(Path);
    std::string Family = File ? RuntimeNames.familyOf(*File) : "";
    return Family.empty() ? RuntimeNames.familyOf(Path) : Family;
  }

  /// Says who mapped a runtime, and returns the place.
  Position addOpener(const Event &Mapping, StringRef Which, Diagnostic &Into) {
    constexpr size_t MostCallers = 8;
    std::string Copy =
        "the " + Which.str() + " copy, " + shown(Mapping.Subject);
    std::vector<Frame> Stack = Frames.find(Mapping.Addresses);
    erase_if(Stack, [](const Frame &Each) { return Each.isSystem(); });
    if (Stack.empty()) {
      Into.Path.push_back({{shown(Mapping.Program)},
                           Copy + ", was mapped as the program started"});
      return Into.Path.back().Where;
    }
    Into.Path.push_back(
        {Stack[0].Call, Copy + ", was opened by " + quoted(Stack[0])});
    for (const Frame &Caller : ArrayRef(Stack).slice(1).take_front(MostCallers))
      Into.Path.push_back({Caller.Call, "called from " + quoted(Caller)});
    return Stack[0].Call;
  }

  void takeRuntime(const Event &Second) {
    auto [Id, Earlier] = Second.Detail.split(' ');
    Mappings[Id] = &Second;
    std::string Family = familyOf(Second.Subject);
    for (StringRef Other : split(Earlier, ' ')) {
      const Event *First = Mappings.lookup(Other);
      if (!First || Family.empty() || familyOf(First->Subject) != Family)
        continue;
      Diagnostic Found{"firstuse-runtime-reload", {}, Family};
      Found.Binaries = {shown(First->Subject), shown(Second.Subject)};
      Found.Message = "the runtime '" + Family + "' is mapped twice in " +
                      sys::path::filename(Second.Program).str() + ": " +
                      inProse(Found.Binaries);
      addOpener(*First, "first", Found);
      Found.Where = addOpener(Second, "second", Found);
      return add(std::move(Found));
    }
  }

  Position placeOf(const Declaration &Declared) const {
    return {shortPath(Declared.File, Root).str(), Declared.Line,
            Declared.Column};
  }

  /// Takes the compiler's own functions off the outer end of \p Stack.
  Culprit blameStack(std::vector<Frame> &Stack, bool AtLoad) {
    Frame Outer = Stack.back();
    if (!Outer.isGenerated()) {
      std::string Kind = AtLoad ? "load-time function " : "exit-time function ";
      return {"the " + Kind + quoted(Outer), Outer.Function, Outer.Start,
              Outer.Binary};
    }
    while (Stack.size() > 1 && Stack[Stack.size() - 2].isGenerated())
      Stack.pop_back();
    const Position &Call = Stack.back().Call;
    std::string Kind = AtLoad ? "initializer" : "destructor";
    const Binary *File = Call.Line ? Files.open(Outer.Binary) : nullptr;
    if (const Declaration *Declared =
            File ? Debug.findAbove(*File, realPath(Call.Path, Root), Call.Line)
                 : nullptr) {
      std::string Name = readableName(Declared->Name);
      return {"the " + Kind + " of '" + Name + "'", Name, placeOf(*Declared),
              Outer.Binary};
    }
    return {"a static " + Kind + " (" + Outer.Function + ")", Outer.Function,
            Call, Outer.Binary};
  }

  std::optional<Culprit> blameObject(const Address &Object) {
    const Binary *File = Files.open(Object.Binary);
    if (!File)
      return std::nullopt;
    for (const State &Each : File->Variables) {
      if (Each.IsThreadLocal || Object.Offset - Each.Address >= Each.Size)
        continue;
      std::string Name = readableName(Each.Name);
      const Declaration *Declared = Debug.find(*File, Each);
      return Culprit{"the destructor of '" + Name + "'", Name,
                     Declared ? placeOf(*Declared)
                              : Position{shown(File->Path)},
                     File->Path};
    }
    return std::nullopt;
  }

  /// A handler that ends in a jump has left the stack, and is put back.
  void addHandler(const Address &Function, std::vector<Frame> &Stack) {
    std::vector<Frame> Start = Frames.find(Function);
    if (!Start.empty() &&
        (Stack.empty() || (Start.back().HasSymbol &&
                           Start.back().Function != Stack.back().Function)))
      Stack.push_back(Start.back());
  }

  static void addPath(ArrayRef<Frame> Stack, StringRef Called,
                      bool IsOuterNamed, Diagnostic &Into) {
    auto Add = [&](const Position &Where, const std::string &Callee,
                   const std::string &Shown) {
      Into.Path.push_back(
          {Where, (Into.Path.empty() ? "it calls " : "which calls ") + Shown,
           PathStep{PathStep::Verb::Calls, Callee}});
    };
    if (!IsOuterNamed && !Stack.empty() && !Stack.back().isGenerated())
      Add(Stack.back().Start, Stack.back().Function, quoted(Stack.back()));
    for (; Stack.size() > 1; Stack = Stack.drop_back()) {
      const Frame &Callee = Stack[Stack.size() - 2];
      Add(Stack.back().Call, Callee.Function, quoted(Callee));
    }
    if (!Stack.empty())
      Add(Stack.back().Call, Called.str(), "'" + Called.str() + "'");
  }

  bool isDeviceCall(const Event &Call, ArrayRef<Address> Stack) {
    if (!Known.isDeviceApi(Call.Subject) &&
        !Known.isDeviceWrapper(Call.Subject))
      return false;
    // A static runtime calls the driver to register its kernels, and at exit.
    return Stack.empty() ||
           !WithStaticRuntime.contains(Files.open(Stack.front().Binary));
  }

  void takeCall(const Event &Call) {
    bool AtLoad = Call.Kind == EventKind::CallAtLoad;
    bool InHandler = Call.Kind == EventKind::CallInHandler;
    ArrayRef<Address> Addresses =
        ArrayRef(Call.Addresses).drop_front(InHandler ? 2 : 0);
    if (!isDeviceCall(Call,
                      Addresses.empty() ? ArrayRef(Call.Addresses) : Addresses))
      return;
    std::vector<Frame> Stack = Frames.find(Addresses);
    while (!Stack.empty() && Stack.back().isSystem())
      Stack.pop_back();
    std::optional<Culprit> Blamed;
    if (InHandler) {
      addHandler(Call.Addresses[0], Stack);
      Blamed = blameObject(Call.Addresses[1]);
    }
    bool IsOuterNamed = !Blamed;
    if (!Blamed && !Stack.empty())
      Blamed = blameStack(Stack, AtLoad);
    if (!Blamed)
      Blamed = {"a function that has left the stack by a tail call",
                Call.Subject.str(),
                {shown(Call.Program)},
                realPath(Call.Program)};

    std::string In = shown(Blamed->Binary);
    std::string When = !AtLoad ? "at exit, in " + In
                       : Blamed->Binary == realPath(Call.Program)
                           ? "before main(), in " + In
                           : "while " + In + " loads";
    Diagnostic Found{AtLoad ? "firstuse-device-call-at-load"
                            : "firstuse-device-call-at-exit",
                     Blamed->Where, Blamed->Name,
                     Blamed->Description + " calls " + Call.Subject.str() +
                         " " + When};
    Found.Binaries = {In};
    Found.Root = Blamed->Description;
    addPath(Stack, Call.Subject, IsOuterNamed, Found);
    add(std::move(Found));
  }

  StringRef Root;
  Catalogue Known;
  Runtimes RuntimeNames;
  FrameFinder Frames;
  Inventory Files;
  DebugInfo Debug;
  StringSet<> Paths, Reported;
  StringMap<const Event *> Mappings;
  DenseSet<const Binary *> WithStaticRuntime;
};

} // namespace

Verdict judge(ArrayRef<Event> Events, const Settings &Options, StringRef Root) {
  Judge Reader(Options, Root);
  for (const Event &Each : Events)
    Reader.take(Each);
  return std::move(Reader.Result);
}

} // namespace firstuse::trace
