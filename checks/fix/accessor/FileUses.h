//===- FileUses.h - What one parse shows of some names ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The first stage of a rewrite. Given the names of the candidates, a survey
// says what each token with such a name means in one compile command. It holds
// plain values, so that a worker can send it to its parent.
//
// A "site" is where a token is written, and so where an edit must go. For a
// pasted name it is the last operand of "##". A "slot" is a site in the body of
// a macro that stands for another name in each expansion.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_FIX_ACCESSOR_FILEUSES_H
#define FIRSTUSE_CHECKS_FIX_ACCESSOR_FILEUSES_H

#include "checks/fix/text/Obstacle.h"
#include <set>

namespace clang {
class ASTContext;
} // namespace clang

namespace firstuse::accessor {

class MacroLog;
class SourceSet;

/// A macro that a declaration spells before its initializer.
struct MacroWord {
  std::string Name;
  bool TakesArguments = false;
  /// The tokens of its body, with the macros among them replaced by theirs.
  std::vector<std::string> Body;

  auto fields() { return std::tie(Name, TakesArguments, Body); }
};

/// All offsets are of tokens in the file of Name, perhaps in a macro's body.
struct Declaration {
  Location Name;
  /// The last token of the name, if a macro or "##" makes it.
  unsigned NameLast = 0;
  /// The first token after any template header, and the last before the ';'.
  unsigned First = 0, Last = 0;
  std::optional<VariableKey> Defines;
  bool InClass = false;
  bool InFunction = false;
  bool InHeader = false;
  std::vector<MacroWord> Macros;
  /// Those of its words that the scope of its qualifier declares too.
  std::vector<std::string> Redeclared;

  auto fields() {
    return std::tie(Name, NameLast, First, Last, Defines, InClass, InFunction,
                    InHeader, Macros, Redeclared);
  }
};

/// How a loop repeats a use.
struct Repetition {
  /// The loop does so little that an accessor's guard would slow it badly.
  bool IsTight = false;
  /// A statement ahead of the loop, if there is one in the same function.
  std::optional<Location> Before;
  /// The function that holds that statement.
  Location Function;
  /// The '[' of a lambda between that statement and the use.
  std::optional<Location> Captures;

  auto fields() { return std::tie(IsTight, Before, Function, Captures); }
};

struct Use {
  Location Site;
  bool IsPasted = false;
  /// If it ends the argument of a macro, the parameter that it replaces.
  std::optional<Location> Parameter;
  /// The "decltype(auto)" that is deduced from it.
  std::optional<Location> Placeholder;
  /// It is the whole operand of decltype.
  bool InDecltype = false;
  bool InNoexcept = false;
  bool IsDependent = false;
  bool IsEvaluated = false;
  /// A temporary with its value would do as well.
  bool IsCopied = false;
  /// It is evaluated, and not in a template.
  bool IsCertain = false;
  /// The macros that it comes through, and where the outermost is expanded.
  std::vector<std::string> Macros;
  Location Expansion;
  /// It is in a function that the variable could move into.
  bool InPlainFunction = false;
  std::optional<Repetition> Repeated;

  auto fields() {
    return std::tie(Site, IsPasted, Parameter, Placeholder, InDecltype,
                    InNoexcept, IsDependent, IsEvaluated, IsCopied, IsCertain,
                    Macros, Expansion, InPlainFunction, Repeated);
  }
};

struct Objection {
  Obstacle Kind = Obstacle::NoDefinition;
  Location Where;
  std::string Detail;

  auto fields() { return std::tie(Kind, Where, Detail); }
};

/// A variable has a trait if any declaration, instantiation or file says so.
enum class Trait : std::uint8_t {
  Member,
  Private,
  /// Private or protected.
  NotPublic,
  /// Code that this file does not show may name it.
  UsersUnknown,
  HasFriends,
  Local,
  Internal,
  InUnnamedNamespace,
  /// A variable template.
  Template,
  /// That, or a member of a class template.
  Templated,
  Specialized,
  Inline,
  ThreadLocal,
  /// It is exported because its class or namespace is.
  InheritsExport,
  /// It is compiled with -fvisibility-inlines-hidden.
  HidesInlines,
  Reference,
  Const,
  Array,
  /// An array or an std::array, whose size is a constant expression.
  FixedSize,
  /// Its type comes from "auto" or from class template argument deduction.
  Deduced,
  Callable,
  HasDestructor,
  ExtendsTemporary,
  /// Memory from plain "new" would not do: it is not zeroed or aligned enough,
  /// or the program would notice the allocation.
  NeedsOwnStorage,
  OverAligned,
  /// Turning "= x" into "(x)" might pick another constructor.
  NeedsCopyInitialization,
  /// A function-like macro has its name.
  HasMacroNamesake,
  LacksTypeTraits,
  LacksPlacementNew,
};

/// A variable with static or thread storage, with all its instantiations and
/// specializations.
struct VariableUses {
  std::string Name;
  /// The named namespaces and classes around it, outermost first.
  std::vector<std::string> Scope;
  /// Its qualified name, if an unrelated declaration can refer to it by that.
  std::string LinkName;
  std::uint32_t Traits = 0;
  /// What a deduced type stands for; empty if that has no name.
  std::string DeducedType;
  /// The first bound of an array; 0 if unknown.
  std::uint64_t Bound = 0;
  /// Those of LocalNames that a local in its accessor must not have.
  std::vector<std::string> TakenNames;
  std::vector<Declaration> Declarations;
  std::vector<Use> Uses;
  std::vector<Objection> Objections;

  bool has(Trait Which) const { return Traits & bit(Which); }
  void set(Trait Which, bool If = true) { Traits |= If ? bit(Which) : 0; }
  static std::uint32_t bit(Trait Which) {
    return 1U << static_cast<unsigned>(Which);
  }
  auto fields() {
    return std::tie(Name, Scope, LinkName, Traits, DeducedType, Bound,
                    TakenNames, Declarations, Uses, Objections);
  }
};

/// The names that a fix may give to what it adds inside an accessor.
inline constexpr const char *LocalNames[] = {
    "instance", "Instance", "object", "Object", "value",  "Value",
    "storage",  "Storage",  "memory", "Memory", "Holder", "Wrapper"};

/// Something else that has one of the names, outside any function.
struct Namesake {
  std::string Name;
  std::vector<std::string> Scope;
  Location Where;
  bool IsMember = false;
  /// Set for a function whose symbol an accessor of that name would have.
  std::string LinkName;

  auto fields() { return std::tie(Name, Scope, Where, IsMember, LinkName); }
};

/// One thing that a slot stands for.
struct MacroArgument {
  Location Slot;
  /// The name of a variable; empty for anything else.
  std::string Name;

  auto fields() { return std::tie(Slot, Name); }
};

/// One inclusion of a file.
struct Reading {
  std::string File;
  /// Where the skipped ranges begin and end, in turn.
  std::vector<unsigned> Skipped;

  auto fields() { return std::tie(File, Skipped); }
};

struct FileUses {
  /// The year of the C++ standard; 0 for C.
  unsigned Standard = 0;
  std::vector<VariableUses> Variables;
  std::vector<Namesake> Namesakes;
  /// The sites that are anything but a use of one of the variables.
  std::vector<Location> Others;
  /// The sites whose meaning depends on a template argument.
  std::vector<Location> Dependent;
  /// The sites that a macro stringifies or pastes.
  std::vector<Objection> Quoted;
  std::vector<MacroArgument> SlotArguments;
  std::vector<Reading> Readings;
  /// The front end's own record of how much of the request this answers.
  unsigned Answered = 0;

  auto fields() {
    return std::tie(Standard, Variables, Namesakes, Others, Dependent, Quoted,
                    SlotArguments, Readings);
  }
};

struct SurveyRequest {
  std::set<std::string, std::less<>> Names;
  std::set<Location> Slots;
  /// Each declaration of these must be seen.
  std::set<VariableKey> Variables;
  /// Files that may be edited, so that every reader must be surveyed.
  std::set<std::string> Files;
  /// Files of which any reader will do. A branch that no survey compiles counts
  /// as skipped, which errs towards a refusal.
  std::set<std::string> Samples;

  void add(const VariableKey &Key) {
    Names.insert(Key.Name);
    Variables.insert(Key);
  }
  void merge(SurveyRequest &More) {
    Names.merge(More.Names);
    Slots.merge(More.Slots);
    Variables.merge(More.Variables);
    Files.merge(More.Files);
    Samples.merge(More.Samples);
  }
  size_t size() const {
    return Names.size() + Slots.size() + Variables.size() + Files.size() +
           Samples.size();
  }
};

FileUses surveyNames(clang::ASTContext &Context, const MacroLog &Macros,
                     const SourceSet &Sources, const SurveyRequest &Request);

} // namespace firstuse::accessor

#endif // FIRSTUSE_CHECKS_FIX_ACCESSOR_FILEUSES_H
