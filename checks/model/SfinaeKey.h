//===- SfinaeKey.h - A static that SFINAE names -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_SFINAEKEY_H
#define FIRSTUSE_CHECKS_MODEL_SFINAEKEY_H

#include "checks/model/Point.h"
#include <optional>
#include <string>

namespace firstuse {

/// A SFINAE-defaulted parameter that a static's identity depends on.
struct SfinaeKey {
  /// How the template gets into the static's symbol.
  enum class Route : std::uint8_t { Owner, Signature, Argument };
  /// Who is known to make a second copy. The worst comes last.
  enum class Split : std::uint8_t {
    Unknown,
    /// g++ and Clang give the symbol different names.
    AcrossCompilers,
    /// nvcc 12.0 to 12.2 make the symbol local.
    OldNvcc,
    /// So does g++.
    OldNvccAndGcc,
  };

  /// The qualified name of the template with the parameter.
  std::string Template;
  /// Where the parameter with the default begins. Null in a library.
  std::optional<Point> Parameter;
  Route Through = Route::Owner;
  /// The function or class whose signature or arguments name the template.
  std::string User;
  std::optional<Point> UserWhere;
  Split Splits = Split::Unknown;

  auto fields() {
    return std::tie(Template, Parameter, Through, User, UserWhere, Splits);
  }
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_SFINAEKEY_H
