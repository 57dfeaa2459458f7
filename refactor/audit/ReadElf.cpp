//===- ReadElf.cpp - The symbols and needs of an ELF file -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/audit/Binary.h"
#include "refactor/audit/DebugInfo.h"
#include "refactor/audit/SymbolName.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace llvm::ELF;

namespace firstuse::binary {
namespace {

template <typename ELFT> class ElfReader {
  LLVM_ELF_IMPORT_TYPES_ELFT(ELFT)
  using ElfFile = object::ELFFile<ELFT>;

public:
  ElfReader(const object::ELFObjectFile<ELFT> &Object, Binary &Into)
      : Object(Object), File(Object.getELFFile()), Into(Into) {}

  Error read() {
    if (is_contained({EM_CUDA, EM_AMDGPU}, File.getHeader().e_machine))
      return make_error<ForeignFile>("it is code for a GPU, not for the host");
    if (Error Failure = readSections())
      return Failure;
    if (Error Failure = readSegments())
      return Failure;
    if (Error Failure = readDynamicTable())
      return Failure;
    if (Error Failure = readExports())
      return Failure;
    return readAllSymbols();
  }

private:
  Error readSections() {
    Elf_Shdr_Range Sections;
    if (Error Failure = File.sections().moveInto(Sections))
      return Failure;
    for (const Elf_Shdr &Section : Sections) {
      StringRef Name;
      if (Error Failure = File.getSectionName(Section).moveInto(Name))
        return Failure;
      if (Name == ".text" && Section.sh_type == SHT_NOBITS)
        return make_error<ForeignFile>("it holds only debug information");
      if (Name != ".rodata")
        continue;
      Expected<ArrayRef<uint8_t>> Bytes = File.getSectionContents(Section);
      if (!Bytes)
        return Bytes.takeError();
      Into.ReadOnlyData = toStringRef(*Bytes);
    }
    return Error::success();
  }

  Error readSegments() {
    Elf_Phdr_Range Segments;
    if (Error Failure = File.program_headers().moveInto(Segments))
      return Failure;
    Into.IsProgram = File.getHeader().e_type == ET_EXEC;
    for (const Elf_Phdr &Segment : Segments) {
      if (Segment.p_offset > File.getBufSize() ||
          Segment.p_filesz > File.getBufSize() - Segment.p_offset)
        return createStringError("a segment ends beyond the end of the file");
      HasInterpreter |= Segment.p_type == PT_INTERP;
      if (Segment.p_type == PT_GNU_RELRO)
        Relro = &Segment;
    }
    return Error::success();
  }

  Expected<StringRef> dynamicStrings(Elf_Dyn_Range Entries) const {
    std::uint64_t Address = 0, Size = 0;
    for (const Elf_Dyn &Entry : Entries) {
      if (Entry.getTag() == DT_STRTAB)
        Address = Entry.getPtr();
      else if (Entry.getTag() == DT_STRSZ)
        Size = Entry.getVal();
    }
    if (!Address)
      return "";
    Expected<const uint8_t *> Start = File.toMappedAddr(Address);
    if (!Start)
      return Start.takeError();
    return Object.getData().substr(*Start - File.base(), Size);
  }

  Error readDynamicTable() {
    Elf_Dyn_Range Entries;
    StringRef Strings;
    if (Error Failure = File.dynamicEntries().moveInto(Entries))
      return Failure;
    if (Error Failure = dynamicStrings(Entries).moveInto(Strings))
      return Failure;
    for (const Elf_Dyn &Entry : Entries) {
      auto Text = [&] { return Strings.substr(Entry.getVal()).split(0).first; };
      switch (Entry.getTag()) {
      case DT_NEEDED:
        Into.Needed.push_back(Text());
        break;
      case DT_SONAME:
        Into.LoaderName = Text();
        break;
      case DT_RPATH:
        Into.RPath = Text();
        break;
      case DT_RUNPATH:
        Into.RunPath = Text();
        break;
      case DT_SYMBOLIC:
        Into.IsSymbolic = true;
        break;
      case DT_FLAGS:
        Into.IsSymbolic |= (Entry.getVal() & DF_SYMBOLIC) != 0;
        break;
      case DT_FLAGS_1:
        Into.IsProgram |= (Entry.getVal() & DF_1_PIE) != 0;
        Into.StaysLoaded = (Entry.getVal() & DF_1_NODELETE) != 0;
        break;
      default:
        break;
      }
    }
    // The C library has an interpreter too.
    Into.IsProgram |= HasInterpreter && Into.LoaderName.empty();
    return Error::success();
  }

  /// Calls \p Visit with the index, entry and name of each symbol in the table
  /// of this type, which the file need not have.
  template <typename Visitor>
  static Error visitSymbols(const ElfFile &From, unsigned Type, Visitor Visit) {
    Expected<Elf_Shdr_Range> Sections = From.sections();
    if (!Sections)
      return Sections.takeError();
    const Elf_Shdr *Table = find_if(
        *Sections, [&](const Elf_Shdr &Each) { return Each.sh_type == Type; });
    if (Table == Sections->end())
      return Error::success();
    Elf_Sym_Range Symbols;
    StringRef Strings;
    if (Error Failure = From.symbols(Table).moveInto(Symbols))
      return Failure;
    if (Error Failure = checkSymbolCount(Symbols.size()))
      return Failure;
    if (Error Failure = From.getStringTableForSymtab(*Table).moveInto(Strings))
      return Failure;
    for (auto [Index, Symbol] : enumerate(Symbols)) {
      Expected<StringRef> Name = Symbol.getName(Strings);
      if (!Name)
        return Name.takeError();
      // Sections.size() is also below the indices that have special meanings.
      bool InSection = Symbol.st_shndx && Symbol.st_shndx < Sections->size();
      Visit(Index, Symbol, *Name,
            InSection ? &(*Sections)[Symbol.st_shndx] : nullptr);
    }
    return Error::success();
  }

  bool isWritable(const Elf_Sym &Symbol, const Elf_Shdr &Section) const {
    if (Symbol.getType() == STT_TLS)
      return Symbol.st_size != 0;
    return Symbol.getType() == STT_OBJECT && Symbol.st_size != 0 &&
           (Section.sh_flags & SHF_WRITE) &&
           !(Relro && Symbol.st_value - Relro->p_vaddr < Relro->p_memsz);
  }

  State &addVariable(const Elf_Sym &Symbol, StringRef Name,
                     Exposure Visibility) {
    return Into.Variables.emplace_back(State{Name, "", "", Symbol.st_value,
                                             Symbol.st_size, Visibility,
                                             Symbol.getType() == STT_TLS});
  }

  Exposure exposureOfExport(const Elf_Sym &Symbol) const {
    if (Symbol.getBinding() == STB_GNU_UNIQUE)
      return Exposure::Unique;
    return Into.IsSymbolic || Symbol.getVisibility() == STV_PROTECTED
               ? Exposure::SelfBound
               : Exposure::Exported;
  }

  Error readExports() {
    std::vector<object::VersionEntry> Versions;
    if (Error Failure = Object.readDynsymVersions().moveInto(Versions))
      return Failure;
    return visitSymbols(
        File, SHT_DYNSYM,
        [&](size_t Index, const Elf_Sym &Symbol, StringRef Name,
            const Elf_Shdr *Section) {
          if (!Section || Symbol.getBinding() == STB_LOCAL)
            return;
          Exports.try_emplace(Name, &Symbol);
          Into.IsPythonModule |= Name.starts_with("PyInit_") &&
                                 !Into.LoaderName.starts_with("libpython");
          if (Symbol.getType() == STT_FUNC && Symbol.getBinding() == STB_GLOBAL)
            Into.Functions.emplace_back(Name, /*IsExported=*/!Into.IsSymbolic);
          if (!isWritable(Symbol, *Section))
            return;
          State &Added = addVariable(Symbol, Name, exposureOfExport(Symbol));
          // The versions start at the second symbol.
          if (Index - 1 < Versions.size() && !Versions[Index - 1].Name.empty())
            Added.Version = keep(Versions[Index - 1].Name);
        });
  }

  StringRef keep(StringRef Text) {
    StringRef &Kept = KeptTexts[Text];
    if (Kept.empty())
      Kept = Into.Buffers.emplace_back(MemoryBuffer::getMemBufferCopy(Text))
                 ->getBuffer();
    return Kept;
  }

  /// The static of an out-of-line function is always a local symbol, but only
  /// the copy in the function that the loader picks is ever used.
  Exposure exposureOfLocal(StringRef Name, bool WasExternal) const {
    if (WasExternal)
      return Exposure::Hidden;
    const Elf_Sym *Function = Exports.lookup(enclosingFunction(Name));
    return Function && Function->getBinding() == STB_GLOBAL
               ? exposureOfExport(*Function)
               : Exposure::Local;
  }

  Error readSymbolTable(const ElfFile &From) {
    StringRef Source;
    return visitSymbols(
        From, SHT_SYMTAB,
        [&](size_t, const Elf_Sym &Symbol, StringRef Name,
            const Elf_Shdr *Section) {
          if (Symbol.getType() == STT_FILE)
            Source = Name;
          Name = Name.split('@').first;
          if (!Section || Exports.contains(Name))
            return;
          Into.IsStripped = false;
          // GNU ld lists what it has hidden under a file with no name.
          bool WasExternal = Symbol.getBinding() != STB_LOCAL ||
                             Symbol.getVisibility() != STV_DEFAULT ||
                             Source.empty();
          if (Symbol.getType() == STT_FUNC && WasExternal &&
              Symbol.getBinding() != STB_WEAK && !isReservedName(Name))
            Into.Functions.emplace_back(Name);
          if (isWritable(Symbol, *Section))
            addVariable(Symbol, Name, exposureOfLocal(Name, WasExternal))
                .Source = WasExternal ? "" : Source;
        });
  }

  Error readAllSymbols() {
    if (Error Failure = readSymbolTable(File))
      return Failure;
    std::unique_ptr<MemoryBuffer> Split = findDebugFile(Object, Into.Path);
    if (!Split)
      return Error::success();
    Into.DebugPath = Split->getBufferIdentifier();
    Expected<ElfFile> Debug = ElfFile::create(Split->getBuffer());
    Into.Buffers.push_back(std::move(Split));
    if (!Debug)
      return Debug.takeError();
    return Into.IsStripped ? readSymbolTable(*Debug) : Error::success();
  }

  const object::ELFObjectFile<ELFT> &Object;
  const ElfFile &File;
  Binary &Into;
  const Elf_Phdr *Relro = nullptr;
  bool HasInterpreter = false;
  DenseMap<StringRef, const Elf_Sym *> Exports;
  StringMap<StringRef> KeptTexts;
};

} // namespace

Error readElf(const object::ELFObjectFileBase &File, Binary &Into) {
  if (const auto *Typed = dyn_cast<object::ELF64LEObjectFile>(&File))
    return ElfReader(*Typed, Into).read();
  if (const auto *Typed = dyn_cast<object::ELF32LEObjectFile>(&File))
    return ElfReader(*Typed, Into).read();
  if (const auto *Typed = dyn_cast<object::ELF64BEObjectFile>(&File))
    return ElfReader(*Typed, Into).read();
  return ElfReader(cast<object::ELF32BEObjectFile>(File), Into).read();
}

} // namespace firstuse::binary
