//===- Sketch.h - Summaries written by hand ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_TEST_UNIT_MODEL_SKETCH_H
#define FIRSTUSE_TEST_UNIT_MODEL_SKETCH_H

#include "checks/model/Summary.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace firstuse {

/// Builds the summary of one file. A name that starts with '_' is internal.
class Sketch {
public:
  explicit Sketch(llvm::StringRef File) { Facts.Files = {File.str()}; }

  SymbolIndex symbol(llvm::StringRef Name) {
    auto Found = llvm::find_if(
        Facts.Symbols, [&](const Symbol &Each) { return Each.Key == Name; });
    if (Found != Facts.Symbols.end())
      return Found - Facts.Symbols.begin();
    Facts.Symbols.push_back({Name.str(), Name.str(), Name.starts_with("_")});
    return Facts.Symbols.size() - 1;
  }

  Source address(llvm::StringRef Name, std::uint16_t Operand = 0) {
    return {Source::Kind::Address, Operand, symbol(Name)};
  }
  static Step step(Step::Kind Is, std::vector<Source> Sources,
                   SymbolIndex Target = Absent) {
    Step Made;
    Made.Is = Is;
    Made.Sources = std::move(Sources);
    Made.Target = Target;
    return Made;
  }
  Step read(llvm::StringRef Name) {
    return step(Step::Kind::Read, {address(Name)});
  }
  Step call(llvm::StringRef Name, std::vector<Source> Arguments = {}) {
    return step(Step::Kind::Call, std::move(Arguments), symbol(Name));
  }

  /// It has one parameter.
  Function &function(llvm::StringRef Name, std::vector<Step> Steps) {
    Function &Body = Facts.Functions.emplace_back();
    Body.Name = symbol(Name);
    Body.Locals = FirstParameterLocal + 1;
    Body.Steps = std::move(Steps);
    return Body;
  }
  /// It has a dynamic initializer.
  Static &global(llvm::StringRef Name, std::vector<Step> Steps = {}) {
    function(Name, std::move(Steps)).Is = Function::Role::Initializer;
    Static &Made = Facts.Statics.emplace_back();
    Made.Name = symbol(Name);
    Made.Spelling = Name;
    Made.Dynamic = true;
    Made.Initializer = Facts.Functions.size() - 1;
    return Made;
  }
  /// Gives the last global a destructor that spoils it, after these steps.
  void destructor(std::vector<Step> Steps = {}) {
    Static &Owner = Facts.Statics.back();
    Steps.push_back(
        step(Step::Kind::Write, {{Source::Kind::Local, 0, ThisLocal}}));
    function(Owner.Spelling, std::move(Steps)).Is = Function::Role::Destructor;
    Owner.Destructor = Facts.Functions.size() - 1;
  }

  Summary Facts;
};

} // namespace firstuse

#endif // FIRSTUSE_TEST_UNIT_MODEL_SKETCH_H
