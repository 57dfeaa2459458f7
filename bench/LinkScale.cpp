//===- LinkScale.cpp - Time the linking of many summaries -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// usage: link-scale FILES
//
// To parse so many files would take hours, so the summaries are made up here.
// The time is that of the link alone, and the memory includes the summaries.
//
//===----------------------------------------------------------------------===//

#include "checks/link/Program.h"
#include "checks/model/Pool.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <ctime>
#include <sys/resource.h>

using namespace llvm;
using namespace firstuse;

namespace {

// The means over libtorch's files.
constexpr unsigned Headers = 2000, HeaderFunctions = 9000, HeaderStatics = 90,
                   OwnFunctions = 520, StepsPerFunction = 9, KeyLength = 190,
                   NameLength = 90, RunLength = 7;
constexpr unsigned FilesPerLibrary = 1000;

class Generator {
public:
  Generator() {
    Pack Made;
    for (unsigned Number : seq(Headers))
      addFile(Made, formatv("/project/include/header{0}.h", Number));
    for (unsigned Number : seq(HeaderStatics)) {
      Static &New = Made.Statics.emplace_back();
      New.Name = addSymbol(Made, formatv("static{0}", Number), false);
      New.Where = {Made.Files[Number].Id, 0};
      New.Defined = DefinitionKind::Inline;
      Statics.push_back(New.Name);
    }
    for (unsigned Number : seq(HeaderFunctions)) {
      Digest Name = addSymbol(Made, formatv("inline{0}", Number), false);
      addFunction(Made, Name, Made.Files[Number % Headers].Id, Inlines).Inline =
          true;
      Inlines.push_back(Name);
    }
    Shared = Storage->add(std::move(Made));
    // No two files list the headers' functions in quite the same order.
    for (size_t First = 0; First + RunLength <= Shared.size();
         First += RunLength)
      std::reverse(&Shared[First], &Shared[First] + RunLength);
    std::reverse(Shared.begin(), Shared.end());
  }

  /// Its first function calls that of the file before it. It uses a share of
  /// the headers' functions that does not grow with the number of files.
  Summary summarize(FileIndex File) {
    Pack Made;
    FileFacts Own{addFile(Made, formatv("/project/src/file{0}.cpp", File))};
    std::vector<Digest> Callees{
        addSymbol(Made, formatv("file{0}", File ? File - 1 : 0), false),
        Inlines[Own.SourceFile % Inlines.size()]};
    for (unsigned Number : seq(OwnFunctions)) {
      bool IsEntry = Number + 1 == OwnFunctions;
      Digest Name = addSymbol(Made,
                              IsEntry ? formatv("file{0}", File).str()
                                      : formatv("own{0}_{1}", File, Number),
                              !IsEntry);
      addFunction(Made, Name, Own.SourceFile, Callees);
      Callees.push_back(Name);
    }
    std::vector<Pool::Entry> Listed = Storage->add(std::move(Made));
    append_range(Listed, Shared);
    return Storage->resolve(std::move(Own), Listed);
  }

private:
  static Digest addFile(Pack &Made, const std::string &Path) {
    Made.Files.push_back({digestOf(Path), Path});
    return Made.Files.back().Id;
  }

  static Digest addSymbol(Pack &Made, const std::string &Stem, bool Internal) {
    Symbol New{digestOf(Stem), Stem, Stem, Internal};
    New.Key.resize(KeyLength, '_');
    New.Name.resize(NameLength, '_');
    return Made.Symbols.emplace_back(std::move(New)).Id;
  }

  /// Half of its steps are calls, and a third have more than one operand.
  Function &addFunction(Pack &Made, Digest Name, Digest File,
                        ArrayRef<Digest> Callees) {
    Function &Body = Made.Functions.emplace_back();
    Body.Name = Name;
    Body.Where = {File, std::uint32_t(Made.Functions.size())};
    Body.Steps.resize(StepsPerFunction);
    for (auto [Number, Action] : enumerate(Body.Steps)) {
      Action.Kind = StepKind::Read;
      Action.Where = Body.Where;
      Action.Sources.resize(Number % 3 ? 1 : 3);
      if (Number % 2 && !Callees.empty()) {
        Action.Kind = StepKind::Call;
        Action.Target = Callees[(Callees.size() - 1) / Number];
      }
    }
    if (Name % 8 == 0)
      Body.Steps.front().Sources.front() = {SourceKind::Static,
                                            Statics[Name % Statics.size()]};
    return Body;
  }

  std::shared_ptr<Pool> Storage = std::make_shared<Pool>();
  std::vector<Pool::Entry> Shared;
  std::vector<Digest> Statics, Inlines;
};

} // namespace

int main(int Count, char **Values) {
  unsigned Files = 0;
  if (Count != 2 || !to_integer(Values[1], Files)) {
    errs() << "usage: link-scale FILES\n";
    return 2;
  }
  Generator Source;
  std::deque<Summary> Summaries;
  std::vector<const Summary *> All;
  std::vector<LinkUnit> Units;
  for (FileIndex File : seq(Files)) {
    All.push_back(&Summaries.emplace_back(Source.summarize(File)));
    if (File % FilesPerLibrary == 0) {
      Units.push_back({"part" + utostr(Units.size()), UnitKind::SharedLibrary});
      append_range(Units.back().Links, seq<unsigned>(Units.size() - 1));
    }
    Units.back().Files.push_back(File);
  }

  std::clock_t Start = std::clock();
  Program Whole(std::move(All), Units, /*Partial=*/false);
  double Seconds = double(std::clock() - Start) / CLOCKS_PER_SEC;
  rusage Usage{};
  getrusage(RUSAGE_SELF, &Usage);
  outs() << formatv("{0,6} summaries: {1} functions, {2:f2} CPU s, {3} MB\n",
                    Files, Whole.routines().size(), Seconds,
                    Usage.ru_maxrss / 1024);
  return 0;
}
