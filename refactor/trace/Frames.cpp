//===- Frames.cpp - From addresses to functions and lines -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/trace/Frames.h"
#include "refactor/audit/SymbolName.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace firstuse::trace {

bool Frame::isSystem() const {
  StringRef Name = sys::path::filename(Binary);
  return Name.starts_with("ld-linux") || Name.starts_with("libc.so");
}

bool Frame::isGenerated() const {
  for (StringRef Prefix :
       {"_GLOBAL__", "__static_initialization_and_destruction", "__cxx_global_",
        "__sti_", "__tcf", "__dtor_", "__tls_init"})
    if (StringRef(Function).starts_with(Prefix))
      return true;
  return false;
}

FrameFinder::FrameFinder(StringRef Root) : Root(Root) {
  symbolize::LLVMSymbolizer::Options Wanted;
  Wanted.Demangle = false;
  Symbolizer = std::make_unique<symbolize::LLVMSymbolizer>(Wanted);
}

FrameFinder::~FrameFinder() = default;

std::vector<Frame> FrameFinder::find(ArrayRef<Address> Addresses) {
  std::vector<Frame> Frames;
  for (const Address &Each : Addresses) {
    if (Each.Binary.empty())
      continue;
    std::string Binary = realPath(Each.Binary);
    DIInliningInfo Inlined =
        expectedToOptional(
            Symbolizer->symbolizeInlinedCode(Binary, {Each.Offset}))
            .value_or(DIInliningInfo());
    if (Inlined.getNumberOfFrames() == 0)
      Inlined.addFrame(DILineInfo());
    auto Place = [&](StringRef File, unsigned Line, unsigned Column) {
      if (!Line || File == DILineInfo::BadString)
        return Position{shortPath(Binary, Root).str()};
      return Position{shortPath(realPath(File), Root).str(), Line,
                      std::max(Column, 1U)};
    };
    for (unsigned I = 0; I < Inlined.getNumberOfFrames(); ++I) {
      const DILineInfo &Info = Inlined.getFrame(I);
      bool HasSymbol = Info.FunctionName != DILineInfo::BadString;
      Frames.push_back({HasSymbol ? binary::readableName(Info.FunctionName)
                                  : sys::path::filename(Binary).str() + "+0x" +
                                        utohexstr(Each.Offset, true),
                        HasSymbol, Binary,
                        Place(Info.FileName, Info.Line, Info.Column),
                        Place(Info.StartFileName, Info.StartLine, 1)});
    }
  }
  return Frames;
}

} // namespace firstuse::trace
