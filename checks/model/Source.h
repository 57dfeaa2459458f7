//===- Source.h - The values that a step takes ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_SOURCE_H
#define FIRSTUSE_CHECKS_MODEL_SOURCE_H

#include <cstdint>
#include <tuple>
#include <utility>

namespace firstuse {

/// In place of a constant: any number, or a pointer to nothing that we follow.
constexpr std::uint32_t AnyNumber = 1U << 31;

/// A field is known by a hash below these bits. The first marks an array or a
/// container, and the second a field of one of its elements.
constexpr std::uint32_t FieldHasElements = 1U << 30, FieldOfElement = 1U << 31;

enum class SourceKind : std::uint8_t {
  Local,
  /// The address of the static Id.
  Static,
  /// The address of the function's own variable, temporary or allocation Id.
  Object,
  Function,
  /// Goes beside an address, and says that the object's dynamic class is Id.
  Class,
  /// Goes beside an address, and names the function that ends the object once
  /// its type is erased, such as the deleter of a shared pointer.
  Disposer,
  /// The integer Id, or AnyNumber. A null pointer is zero.
  Constant,
  Unknown,
};

/// One value that an operand of a step may have.
struct Source {
  constexpr Source(SourceKind Kind = SourceKind::Local, std::uint64_t Id = 0,
                   std::uint32_t Field = 0, std::uint16_t Operand = 0)
      : Kind(Kind), Operand(Operand), Field(Field), Id(Id) {}

  SourceKind Kind;
  std::uint16_t Operand;
  /// If not zero, the value is the address of this field of the object.
  std::uint32_t Field;
  std::uint64_t Id;

  bool namesSymbol() const {
    return Kind == SourceKind::Static || Kind == SourceKind::Function ||
           Kind == SourceKind::Class || Kind == SourceKind::Disposer;
  }
  auto fields() { return std::tie(Kind, Id, Field, Operand); }
  bool operator==(const Source &Other) const {
    return Kind == Other.Kind && Id == Other.Id && Field == Other.Field &&
           Operand == Other.Operand;
  }
};

/// A vector that takes the room of one source, and holds one in place. Steps
/// are most of a program's memory, and most steps have one source.
class SourceList {
public:
  SourceList() = default;
  SourceList(const SourceList &Other);
  SourceList(SourceList &&Other) noexcept
      : Data(std::exchange(Other.Data, {})) {}
  SourceList &operator=(SourceList Other) noexcept {
    std::swap(Data, Other.Data);
    return *this;
  }
  ~SourceList() {
    if (!isInPlace())
      delete[] Data.Many.Items;
  }

  std::size_t size() const { return isInPlace() ? 1 : Data.Many.Size; }
  Source *begin() { return isInPlace() ? &Data.One : Data.Many.Items; }
  const Source *begin() const {
    return isInPlace() ? &Data.One : Data.Many.Items;
  }
  Source *end() { return begin() + size(); }
  const Source *end() const { return begin() + size(); }
  Source &front() { return *begin(); }
  const Source &front() const { return *begin(); }

  /// Leaves no room to spare.
  void resize(std::size_t Size);
  void append(Source New) {
    resize(size() + 1);
    end()[-1] = New;
  }

private:
  static constexpr SourceKind NoKind{0xff};
  /// It starts as a Source does, so Kind can be read whichever is there.
  struct Array {
    SourceKind Kind;
    std::uint32_t Size;
    Source *Items;
  };
  union Storage {
    Storage() : Many{NoKind, 0, nullptr} {}

    Array Many;
    Source One;
  };

  bool isInPlace() const { return Data.Many.Kind != NoKind; }

  Storage Data;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_SOURCE_H
