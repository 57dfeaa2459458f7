//===- AccessorText.h - The text of one declaration -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_ACCESSORTEXT_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_ACCESSORTEXT_H

#include "checks/fix/accessor/EditBuffer.h"
#include "checks/fix/accessor/Rewrite.h"

namespace firstuse::accessor {

/// A declaration, with what its text depends on. If a macro declares several
/// variables, the text must be right for all of them.
class AccessorText : public Part {
public:
  AccessorText(const Rewrite &Plan, const Part &Piece, EditBuffer &Out);
  void merge(const Rewrite &Other, const Part &Piece);

  bool has(Trait Which) const { return Traits & VariableUses::bit(Which); }

  /// The name to use for the class that the statement defines.
  std::string ClassName;

  /// The accessor, with \p Comment after the declaration of the object.
  void writeAccessor(Lines &Into, llvm::StringRef Comment) const;
  /// The declaration of the object in a function.
  void writeObject(Lines &Into, unsigned Level, llvm::StringRef Name,
                   llvm::StringRef Comment) const;
  /// The specifiers that \p Keep accepts, each followed by a space.
  std::string
  specifiers(llvm::function_ref<bool(const Specifier &)> Keep) const;

  const Rewrite &Plan;

private:
  // AccessorText.cpp
  std::string type() const;
  std::string declare(const std::string &Type, std::string Operators,
                      const llvm::Twine &Rest) const;
  std::string suffix(bool NeedsBound) const;
  std::string signature() const;
  std::string accessorSpecifiers() const;
  std::string unusedAttribute() const;
  void writeConstant(Lines &Into, llvm::StringRef Comment) const;
  void writeEagerCall(Lines &Into) const;
  std::string pickName(llvm::ArrayRef<llvm::StringRef> Choices) const;

  // AccessorObjectText.cpp
  void appendInitializer(Lines &Into, unsigned Begin, unsigned Level) const;
  std::string objectType() const;
  const Token *argumentsForNew() const;
  std::string typeForNew() const;
  void writeNeverDestroyed(Lines &Into, unsigned Level,
                           llvm::StringRef Name) const;

  EditBuffer &Out;
  std::uint32_t Traits;
  std::vector<std::string> TakenNames;
  bool ReturnsAuto, NeedsOwnStorage;
};

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_ACCESSORTEXT_H
