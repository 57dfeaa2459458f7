//===- LinkSymbols.cpp - Symbols as the linker sees them ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/project/LinkSymbols.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::object;

namespace firstuse {

/// nvcc hands the host compiler a file that keeps only the source's stem.
constexpr StringLiteral NvccSuffix = ".cudafe1.cpp";

std::vector<std::string> keysOf(StringRef Source) {
  return {sys::path::filename(Source).str(),
          (sys::path::stem(Source) + NvccSuffix).str()};
}

static std::string keyOfFileSymbol(StringRef Name) {
  std::string Key = sys::path::filename(Name).str();
  if (Name.ends_with(NvccSuffix))
    for (StringRef Part :
         {"^tmpxft_[0-9a-f_]+-[0-9]+_", "\\.compute_[0-9a-z]+"})
      Key = Regex(Part).sub("", Key);
  return Key;
}

void LinkSymbols::read(MemoryBufferRef Bytes) {
  HasIntermediateCode |=
      identify_magic(Bytes.getBuffer()) == file_magic::bitcode;
  auto Object = expectedToOptional(ObjectFile::createObjectFile(Bytes));
  const auto *Elf =
      Object ? dyn_cast<ELFObjectFileBase>(Object->get()) : nullptr;
  if (!Elf)
    return;
  auto Add = [&](ELFSymbolRef Symbol, bool IsDynamic) {
    StringRef Name = expectedToOptional(Symbol.getName()).value_or("");
    std::uint8_t Type = Symbol.getELFType(), Binding = Symbol.getBinding();
    if (Name.empty() || Type == ELF::STT_SECTION)
      return;
    if (Type == ELF::STT_FILE) {
      ++Sources[keyOfFileSymbol(Name)];
      return;
    }
    HasIntermediateCode |= Name == "__gnu_lto_slim";
    Name = Name.split('@').first;
    std::uint8_t Visibility = Symbol.getOther() & 3;
    bool IsHidden =
        Visibility == ELF::STV_HIDDEN || Visibility == ELF::STV_INTERNAL;
    if (IsHidden)
      Hidden.insert(Name);
    if (expectedToOptional(Symbol.getFlags()).value_or(0) &
        SymbolRef::SF_Undefined) {
      Undefined.insert(Name);
      return;
    }
    if (IsDynamic)
      Exported.insert(Name);
    if (Symbol.getSize() == 0)
      return;
    Defined.insert(Name);
    Sized.insert({Name, Symbol.getSize()});
    if (Binding != ELF::STB_LOCAL && !IsHidden)
      Visible.insert(Name);
    if (Binding == ELF::STB_GLOBAL && Type == ELF::STT_FUNC && !IsDynamic)
      Strong.push_back(Name);
  };
  for (ELFSymbolRef Symbol : Elf->symbols())
    Add(Symbol, /*IsDynamic=*/false);
  for (ELFSymbolRef Symbol : Elf->getDynamicSymbolIterators())
    Add(Symbol, /*IsDynamic=*/true);
}

double LinkSymbols::shareIn(const LinkSymbols &Other) const {
  double Shared = count_if(
      Sized, [&](const auto &Each) { return Other.Sized.contains(Each); });
  return Sized.empty() ? 0 : Shared / Sized.size();
}

LinkSymbols::~LinkSymbols() = default;

LinkSymbols::LinkSymbols(StringRef Path) {
  if (!sys::fs::is_regular_file(Path))
    return;
  auto Whole = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                     /*RequiresNullTerminator=*/false);
  if (!Whole)
    return;
  MemoryBufferRef Bytes = *(Buffer = std::move(*Whole));
  auto Members = expectedToOptional(Archive::create(Bytes));
  if (!Members) {
    read(Bytes);
    return;
  }
  Error Failure = Error::success();
  for (const Archive::Child &Member : (*Members)->children(Failure))
    if (auto Own = expectedToOptional(Member.getMemoryBufferRef()))
      read(*Own);
  consumeError(std::move(Failure));
  Library = std::move(*Members);
}

} // namespace firstuse
