//===- DuplicatedStateVariable.cpp - A cure with no accessor --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/model/CatalogueList.h"
#include "checks/rules/DuplicatedStateCure.h"

using namespace llvm;

namespace firstuse::duplicates {

/// The symbol of a variable outside namespaces is its bare name.
static bool isTakenInC(StringRef Name, const Program &Whole) {
  for (FileIndex File = 0; File < Whole.fileCount(); ++File)
    for (const Symbol *Other : Whole.summary(File).Symbols)
      if (!Other->Internal && Other->Key == Name)
        return true;
  return any_of(
      ArrayRef<StringRef>{"c-variables", "pure", "system"},
      [&](StringRef List) { return catalogueList(List).contains(Name); });
}

/// Whether one definition of the variable itself would do.
bool ExportChooser::mayStayVariable(const SingleCopy &Fix) const {
  const Static &Own = *Var.Facts;
  if (Facts.Function || !Own.Macros.empty() || !Facts.LocalTypes.empty() ||
      (Own.Container && Own.Dynamic))
    return false;
  auto Holds = [&](function_ref<bool(const Copy &)> Test) {
    return all_of(*Fault.AllCopies, Test);
  };
  // A program copies a library's variable, so the library must bind to that.
  std::string Symbol = accessorSymbol();
  Symbol =
      Symbol[2] == 'N' ? Symbol.substr(0, Symbol.size() - 1) : Own.Spelling;
  if (Fix.ExportMacro && !Holds([&](const Copy &One) {
        return none_of(Plan.binariesOf(One.Var->File).set_bits(),
                       [&](unsigned Binary) {
                         return Links.unit(Binary).BindsLocally ||
                                Links.scriptHides(Binary, Symbol);
                       });
      }))
    return false;
  if (Facts.PerFile)
    return Fix.MayStayInline && !isTakenInC(Symbol, Whole) &&
           Holds([&](const Copy &One) {
             return Whole.summary(One.Var->File).HasInlineVariables;
           });
  // Data must be imported from a DLL by name, which this build can't check.
  if (isForWindows() && !Facts.OnWindows)
    return false;
  // In a source, it would lose its place in the order of each user's file.
  return !Fix.Homes.empty() && !Own.ThreadLocal && !Own.Const &&
         Holds([](const Copy &One) {
           return !One.Var->Facts->Dynamic && !One.Var->Destructor;
         });
}

void unifyCures(ArrayRef<Finding *> Members) {
  std::vector<VariableKey> Keys;
  bool StayVariables = true, StayInPlace = false, MayStayInPlace = true;
  for (const Finding *Next : Members) {
    Keys.push_back(Next->Variable);
    StayVariables &= std::holds_alternative<SharedVariableFix>(Next->Smaller);
    if (const SingleCopy *Fix = singleCopyOf(Next->Fix))
      MayStayInPlace &= !Fix->Fallback.empty();
    else
      StayInPlace = true;
  }
  for (Finding *Next : Members) {
    if (StayVariables)
      std::get<SharedVariableFix>(Next->Smaller).Peers = Keys;
    else
      Next->Smaller = std::monostate();
    if (const SingleCopy *Fix = singleCopyOf(Next->Fix);
        Fix && (StayInPlace || StayVariables) && MayStayInPlace)
      Next->Fix =
          ExportInPlaceFix{Fix->Fallback, Fix->ExportMacro.value_or("")};
  }
}

} // namespace firstuse::duplicates
