//===- DebugInfo.cpp - Where a binary's variables were declared -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/audit/DebugInfo.h"
#include "refactor/project/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/DebugInfo/DWARF/DWARFUnit.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace firstuse::binary {

static std::unique_ptr<MemoryBuffer> map(const Twine &Path) {
  if (!sys::fs::is_regular_file(Path))
    return nullptr;
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  return Buffer ? std::move(*Buffer) : nullptr;
}

std::unique_ptr<MemoryBuffer> findDebugFile(const object::ObjectFile &File,
                                            StringRef Path) {
  if (object::BuildIDRef Id = object::getBuildID(&File); Id.size() > 1)
    if (auto Found = map("/usr/lib/debug/.build-id/" + toHex(Id[0], true) +
                         "/" + toHex(Id.drop_front(), true) + ".debug"))
      return Found;
  for (const object::SectionRef &Section : File.sections()) {
    if (expectedToOptional(Section.getName()) != ".gnu_debuglink")
      continue;
    // A name, padding, and the checksum of the file.
    DataExtractor Link(expectedToOptional(Section.getContents()).value_or(""),
                       File.isLittleEndian(), /*AddressSize=*/0);
    std::uint64_t Offset = 0;
    StringRef Name = Link.getCStrRef(&Offset);
    Offset = alignTo(Offset, 4);
    std::uint32_t Checksum = Link.getU32(&Offset);
    for (StringRef Folder : {"/", "/.debug/"})
      if (auto Found = map(sys::path::parent_path(Path) + Folder + Name))
        if (crc32(arrayRefFromStringRef(Found->getBuffer())) == Checksum)
          return Found;
  }
  return nullptr;
}

static DWARFDie typeOf(const DWARFDie &Entry) {
  std::optional<DWARFFormValue> Type = Entry.findRecursively(DW_AT_type);
  return Type ? Entry.getAttributeValueAsReferencedDie(*Type) : DWARFDie();
}

/// A constant pointer to what can change is a singleton's usual handle.
static bool isConstant(const DWARFDie &Variable) {
  constexpr unsigned DeepestType = 64;
  bool IsConst = false;
  DWARFDie Type = typeOf(Variable);
  for (unsigned Depth = 0; Type && Depth < DeepestType; ++Depth) {
    Tag Kind = Type.getTag();
    if (Kind == DW_TAG_const_type)
      IsConst = true;
    else if (Kind == DW_TAG_reference_type ||
             (Kind == DW_TAG_pointer_type && IsConst))
      IsConst = false;
    else if (Kind != DW_TAG_typedef && Kind != DW_TAG_array_type &&
             Kind != DW_TAG_volatile_type)
      break;
    Type = typeOf(Type);
  }
  return IsConst;
}

/// Returns false for a variable on the stack or in a register.
static bool readAddress(const DWARFDie &Variable, Declaration &Into) {
  std::optional<ArrayRef<uint8_t>> Bytes =
      toBlock(Variable.find(DW_AT_location));
  if (!Bytes || Bytes->empty())
    return false;
  DWARFUnit &Unit = *Variable.getDwarfUnit();
  DataExtractor Expression(*Bytes, Unit.isLittleEndian(),
                           Unit.getAddressByteSize());
  Into.IsThreadLocal = Bytes->back() == DW_OP_form_tls_address ||
                       Bytes->back() == DW_OP_GNU_push_tls_address;
  std::uint64_t Offset = 1;
  switch (Bytes->front()) {
  case DW_OP_addr:
    Into.Address = Expression.getAddress(&Offset);
    break;
  case DW_OP_addrx:
  case DW_OP_GNU_addr_index:
    if (auto Entry =
            Unit.getAddrOffsetSectionItem(Expression.getULEB128(&Offset)))
      Into.Address = Entry->Address;
    break;
  case DW_OP_const4u:
    Into.Address = Expression.getU32(&Offset);
    break;
  case DW_OP_const8u:
    Into.Address = Expression.getU64(&Offset);
    break;
  default:
    return false;
  }
  // The last byte of an address can look like an operation.
  Into.IsThreadLocal &= Offset + 1 == Bytes->size();
  return Into.IsThreadLocal || (Offset == Bytes->size() && Into.Address);
}

/// DWARFDie::getDeclFile fails on DW_FORM_implicit_const, which GCC uses.
static std::string fileOf(DWARFUnit &Unit, std::uint64_t Index) {
  DWARFUnit &Skeleton = *Unit.getLinkedUnit();
  std::string File;
  if (const auto *Lines = Skeleton.getContext().getLineTableForUnit(&Skeleton))
    Lines->getFileNameByIndex(
        Index, Skeleton.getCompilationDir(),
        DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, File);
  return File.empty() ? "" : realPath(File);
}

static void readUnit(DWARFUnit &Unit, std::vector<Declaration> &Into) {
  std::map<std::uint64_t, std::string> Files;
  for (const DWARFDebugInfoEntry &Entry : Unit.dies()) {
    DWARFDie Variable(&Unit, &Entry);
    if (Variable.getTag() != DW_TAG_variable ||
        Variable.find(DW_AT_declaration))
      continue;
    Declaration Found;
    Found.IsInFunction = !is_contained({DW_TAG_compile_unit, DW_TAG_namespace},
                                       Variable.getParent().getTag());
    if (!readAddress(Variable, Found) && Found.IsInFunction)
      continue;
    const char *Name = Variable.getName(DINameKind::LinkageName);
    auto FileIndex = toUnsigned(Variable.findRecursively(DW_AT_decl_file));
    if (!Name || !FileIndex)
      continue;
    auto [File, IsNew] = Files.try_emplace(*FileIndex);
    if (IsNew)
      File->second = fileOf(Unit, *FileIndex);
    if (File->second.empty())
      continue;
    Found.Name = Name;
    Found.File = File->second;
    Found.Line = Variable.getDeclLine();
    Found.Column = std::max<unsigned>(
        toUnsigned(Variable.findRecursively(DW_AT_decl_column), 1), 1);
    Found.IsConstant = isConstant(Variable);
    Into.push_back(std::move(Found));
  }
}

static auto keyOf(const Declaration &Found) {
  return std::pair(Found.IsThreadLocal, Found.Address);
}

const std::vector<Declaration> &DebugInfo::declarationsOf(const Binary &In) {
  auto [Entry, IsNew] = Known.try_emplace(In.DebugPath);
  std::vector<Declaration> &All = Entry->second;
  if (!IsNew)
    return All;
  auto File =
      expectedToOptional(object::ObjectFile::createObjectFile(In.DebugPath));
  if (!File)
    return All;
  // What cannot be read only costs a finding its line.
  auto Ignore = [](Error Failure) { consumeError(std::move(Failure)); };
  std::unique_ptr<DWARFContext> Context = DWARFContext::create(
      *File->getBinary(), DWARFContext::ProcessDebugRelocations::Ignore,
      nullptr, "", Ignore, Ignore);
  for (const std::unique_ptr<DWARFUnit> &Unit : Context->compile_units())
    if (DWARFDie Top =
            Unit->getNonSkeletonUnitDIE(/*ExtractUnitDIEOnly=*/false))
      readUnit(*Top.getDwarfUnit(), All);
  sort(All, [](const Declaration &Left, const Declaration &Right) {
    return std::tuple(keyOf(Left), Left.Line) <
           std::tuple(keyOf(Right), Right.Line);
  });
  return All;
}

const Declaration *DebugInfo::find(const Binary &In, const State &Variable) {
  const std::vector<Declaration> &All = declarationsOf(In);
  std::pair Wanted(Variable.IsThreadLocal, Variable.Address);
  auto Found = partition_point(
      All, [&](const Declaration &Each) { return keyOf(Each) < Wanted; });
  return Found != All.end() && keyOf(*Found) == Wanted ? &*Found : nullptr;
}

const Declaration *DebugInfo::findAbove(const Binary &In, StringRef File,
                                        unsigned Line) {
  const Declaration *Last = nullptr;
  for (const Declaration &Each : declarationsOf(In))
    if (!Each.IsInFunction && Each.Line <= Line && Each.File == File &&
        (!Last || Last->Line < Each.Line))
      Last = &Each;
  return Last;
}

} // namespace firstuse::binary
