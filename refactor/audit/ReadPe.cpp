//===- ReadPe.cpp - The symbols and needs of a PE file --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Windows merges nothing: a variable is shared only if one binary defines it
// and the others import it. So every definition counts as hidden or local.
//
//===----------------------------------------------------------------------===//

#include "refactor/audit/Binary.h"
#include "refactor/audit/SymbolName.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/COFF.h"

using namespace llvm;
using namespace llvm::object;

namespace firstuse::binary {
namespace {

class PeReader {
public:
  PeReader(const COFFObjectFile &File, Binary &Into) : File(File), Into(Into) {}

  Error read() {
    Into.IsPe = true;
    Into.IsProgram = !(File.getCharacteristics() & COFF::IMAGE_FILE_DLL);
    for (const SectionRef &Each : File.sections()) {
      const coff_section &Section = *File.getCOFFSection(Each);
      if (std::uint64_t(Section.PointerToRawData) + Section.SizeOfRawData >
          File.getData().size())
        return createStringError("a section ends beyond the end of the file");
    }
    if (Error Failure = readNeeds(File.import_directories()))
      return Failure;
    if (Error Failure = readNeeds(File.delay_import_directories()))
      return Failure;
    if (Error Failure = readSymbols())
      return Failure;
    return readExports();
  }

private:
  template <typename Range> Error readNeeds(const Range &Imports) {
    for (const auto &Import : Imports)
      if (Error Failure = Import.getName(Into.Needed.emplace_back()))
        return Failure;
    return Error::success();
  }

  void add(StringRef Name, const coff_section &Section, std::uint64_t Offset,
           StringRef Source, bool IsExternal) {
    // MinGW keeps a thread_local behind a descriptor.
    Name.consume_front("__emutls_v.");
    if (IsExternal && !Known.insert(Name).second)
      return;
    if (Section.Characteristics & COFF::IMAGE_SCN_MEM_EXECUTE) {
      if (IsExternal && !isReservedName(Name))
        Into.Functions.emplace_back(Name);
    } else if (Section.Characteristics & COFF::IMAGE_SCN_MEM_WRITE) {
      Into.Variables.push_back(
          {Name, "", IsExternal ? "" : Source,
           File.getImageBase() + Section.VirtualAddress + Offset, /*Size=*/0,
           IsExternal ? Exposure::Hidden : Exposure::Local});
    }
  }

  Error readSymbols() {
    // LLVM passes over a table that it cannot read.
    const coff_file_header &Header = *File.getCOFFHeader();
    if (Header.PointerToSymbolTable && Header.NumberOfSymbols &&
        !File.getNumberOfSymbols())
      return createStringError("its symbols end beyond the end of the file");
    if (Error Failure = checkSymbolCount(File.getNumberOfSymbols()))
      return Failure;
    StringRef Source;
    for (const SymbolRef &Each : File.symbols()) {
      COFFSymbolRef Symbol = File.getCOFFSymbol(Each);
      if (Symbol.isFileRecord())
        Source = toStringRef(File.getSymbolAuxData(Symbol)).split(0).first;
      if (Symbol.getSectionNumber() <= 0 || Symbol.isSectionDefinition())
        continue;
      StringRef Name;
      const coff_section *Section = nullptr;
      if (Error Failure = File.getSymbolName(Symbol).moveInto(Name))
        return Failure;
      if (Error Failure =
              File.getSection(Symbol.getSectionNumber()).moveInto(Section))
        return Failure;
      Into.IsStripped = false;
      // 32-bit x86 puts an underscore before C's names and Itanium's.
      if (File.getMachine() == COFF::IMAGE_FILE_MACHINE_I386)
        Name.consume_front("_");
      add(Name, *Section, Symbol.getValue(), Source, Symbol.isExternal());
    }
    return Error::success();
  }

  Error readExports() {
    for (const ExportDirectoryEntryRef &Export : File.export_directories()) {
      StringRef Name;
      std::uint32_t Address = 0;
      // A DLL that exports only by number has no table of names.
      if (errorToBool(Export.getSymbolName(Name)))
        break;
      if (Error Failure = Export.getExportRVA(Address))
        return Failure;
      for (const SectionRef &Each : File.sections()) {
        const coff_section &Section = *File.getCOFFSection(Each);
        std::uint32_t Offset = Address - Section.VirtualAddress;
        if (!Name.empty() && Offset < Section.VirtualSize)
          add(Name, Section, Offset, "", /*IsExternal=*/true);
      }
    }
    return Error::success();
  }

  const COFFObjectFile &File;
  Binary &Into;
  DenseSet<StringRef> Known;
};

} // namespace

Error readPe(const COFFObjectFile &File, Binary &Into) {
  return PeReader(File, Into).read();
}

} // namespace firstuse::binary
