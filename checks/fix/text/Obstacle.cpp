//===- Obstacle.cpp - Why the rewriter refuses ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "checks/fix/text/Obstacle.h"
#include "llvm/Support/ErrorHandling.h"

namespace firstuse {

/// The reason, where "%" stands for the detail, and the advice.
static std::pair<llvm::StringRef, llvm::StringRef> describe(Obstacle Why) {
  switch (Why) {
  case Obstacle::NoDefinition:
    return {"no compile command defines it as a variable that can be rewritten",
            "write the accessor by hand, next to its definition"};
  case Obstacle::UnusualDeclaration:
    return {"a macro or a directive hides part of its declaration",
            "spell the declaration out, then run the fix again"};
  case Obstacle::SkippedDeclaration:
    return {"code that this build skips declares it differently",
            "turn each of the declarations into an accessor by hand"};
  case Obstacle::SkippedInitializer:
    return {"in code that this build skips, its initializer uses '%', so the "
            "time when it runs may matter",
            "add that configuration to the database, or write the accessor by "
            "hand"};
  case Obstacle::SkippedInput:
    return {
        "its initializer reads '%', which code that this build skips may "
        "change",
        "make that input constant, or add that configuration to the database"};
  case Obstacle::SkippedExit:
    return {"code that this build skips may use it at exit, and it must still "
            "be destroyed",
            "add that configuration to the database, or write the accessor by "
            "hand"};
  case Obstacle::SymbolAttribute:
    return {"its '%' attribute needs it to stay a variable",
            "remove the attribute if nothing relies on it"};
  case Obstacle::CLinkage:
    return {"it has C linkage, so code outside C++ can name it",
            "give that code a C function to call, then remove the linkage"};
  case Obstacle::NamedAsText:
    return {"% names its symbol",
            "write the accessor by hand, and look that up instead"};
  case Obstacle::NameClash:
    return {"a function with its name would clash with %",
            "rename one of the two, then run the fix again"};
  case Obstacle::PartialSpecialization:
    return {"it is partially specialized, which a function cannot be",
            "make it a static member of a class template"};
  case Obstacle::UnspellableType:
    return {"its type cannot be written as a return type here",
            "name the type, and the bound of an array, in the declaration"};
  case Obstacle::InitializerContext:
    return {"its initializer uses %, which means something else in a function",
            "spell out the value, then run the fix again"};
  case Obstacle::CannotOutlive:
    return {"it must outlive the code that runs at exit, but %",
            "write an accessor by hand that never destroys it"};
  case Obstacle::CannotStayEager:
    return {
        "it must still be built at load, for each template argument or thread",
        "write the accessor by hand, and call it for each of them"};
  case Obstacle::ConstantUse:
    return {"it is used in %, which cannot call an accessor",
            "use a pointer to a function that returns it there"};
  case Obstacle::DeviceUse:
    return {"device code uses it, and cannot call an accessor",
            "pass its value to the kernel as an argument"};
  case Obstacle::DeclaredTypeUse:
    return {"'%' is applied to it, and would give another result",
            "name the type there, then run the fix again"};
  case Obstacle::Stringified:
    return {"the macro '%' turns its name into a string",
            "pass the macro a reference of the same name, or the text itself"};
  case Obstacle::Pasted:
    return {"the macro '%' pastes its name",
            "spell that use out, then run the fix again"};
  case Obstacle::SharedSpelling:
    return {"one of its uses means something else in another expansion, "
            "instantiation or file",
            "rename one of the two, or let both be reached by a function"};
  case Obstacle::SharedMacro:
    return {"the macro '%' would have to change, and it serves other code too",
            "expand the macro for this variable, then run the fix again"};
  case Obstacle::UnexplainedToken:
    return {"code that this build does not compile may or may not mean it",
            "qualify or rename that use, or add its configuration to the "
            "database"};
  case Obstacle::ConditionalShadow:
    return {"a namesake hides it in some configurations",
            "rename one of the two, then run the fix again"};
  case Obstacle::Pragma:
    return {"a pragma names it",
            "bind a local reference for the pragma, then run the fix again"};
  case Obstacle::OutsideRoot:
    return {"it is spelled in '%', which is not the project's to edit",
            "widen --root, or change that file by hand"};
  case Obstacle::Generated:
    return {"it is spelled in '%', which is generated",
            "change what the file is generated from"};
  case Obstacle::PublicApi:
    return {"code outside the database can depend on it through '%'",
            "pass --allow-api-change if that code can be updated"};
  case Obstacle::OtherFiles:
    return {"this file alone does not show that the rewrite is safe",
            "run 'firstuse fix', which sees the whole program"};
  case Obstacle::NoAgreement:
    return {
        "the compile commands that read this code do not agree on one rewrite",
        "make the change by hand, for each configuration"};
  case Obstacle::Overlap:
    return {"another fix changes the same text",
            "apply that one, then run the fix again"};
  case Obstacle::DoesNotParse:
    return {"the rewritten code does not compile (%)",
            "make the change by hand"};
  case Obstacle::NewFinding:
    return {"the rewrite would bring a new finding (%)",
            "make the change by hand, and deal with that too"};
  case Obstacle::NotCured:
    return {"the rewrite would not remove the finding",
            "follow the notes, and break that path by hand"};
  }
  llvm_unreachable("unknown obstacle");
}

Refusal refuse(Obstacle Why, std::optional<Location> Where,
               llvm::StringRef Detail) {
  auto [Pattern, Advice] = describe(Why);
  std::string Reason = Pattern.str();
  if (size_t At = Reason.find('%'); At != std::string::npos)
    Reason.replace(At, 1, Detail);
  return {Reason, Advice.str(), std::move(Where)};
}

Refusal refuseAlongWith(const VariableKey &Other, const Refusal &Why) {
  return {"'" + Other.Name + "' would have to change with it, and cannot (" +
              Why.Reason + ")",
          Why.Advice, Why.Where.value_or(Other.Definition)};
}

} // namespace firstuse
