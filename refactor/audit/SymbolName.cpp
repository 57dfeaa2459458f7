//===- SymbolName.cpp - What a mangled name says --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/audit/SymbolName.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"
#include <cstdlib>

using namespace llvm;

namespace firstuse::binary {

/// The demangler recurses, and so could overflow the stack on a longer name.
constexpr size_t LongestDemangled = 8192;

/// The demangler returns memory from malloc.
static std::string take(char *Text) {
  std::string Copy = Text ? Text : "";
  std::free(Text);
  return Copy;
}

std::string enclosingFunction(StringRef Symbol) {
  // It is "_ZZ" <function> "E" <length> <name>, and perhaps a suffix.
  if (Symbol.size() > LongestDemangled || !Symbol.consume_front("_ZZ"))
    return "";
  for (size_t End = Symbol.rfind('E'); End != StringRef::npos;
       End = Symbol.rfind('E', End)) {
    StringRef Rest = Symbol.substr(End + 1);
    size_t Length = 0;
    if (Rest.consumeInteger(10, Length) || Length > Rest.size())
      continue;
    Rest = Rest.substr(Length);
    if (!Rest.empty() && !StringRef("_B.").contains(Rest.front()))
      continue;
    // A function with C linkage has only its length before its name.
    StringRef Function = Symbol.take_front(End), Plain = Function;
    if (!Plain.consumeInteger(10, Length) && Length == Plain.size())
      return Plain.str();
    return "_Z" + Function.str();
  }
  return "";
}

bool isMangled(StringRef Symbol) {
  return Symbol.starts_with("_Z") || Symbol.starts_with("?");
}

/// What follows the marks that open a nested or a local name.
static StringRef firstComponent(StringRef Symbol) {
  Symbol = Symbol.drop_front(2).ltrim('Z');
  return Symbol.consume_front("N") ? Symbol.ltrim("rVKRO") : Symbol;
}

bool isReservedName(StringRef Symbol) {
  if (!Symbol.starts_with("_Z"))
    return Symbol.starts_with("_") || Symbol.starts_with("??_");
  StringRef First = firstComponent(Symbol);
  if (First.empty() || StringRef("GST").contains(First.front()))
    return true;
  return First.ltrim('L').drop_while(isDigit).starts_with("__");
}

bool isInternalName(StringRef Symbol) {
  if (!Symbol.starts_with("_Z"))
    return false;
  // The second is nvcc's; the last two are the unnamed types of Clang and GCC.
  for (StringRef Mark : {"_GLOBAL__N", "_INTERNAL", "$_", "._"})
    if (Symbol.contains(Mark))
      return true;
  StringRef Rest = firstComponent(Symbol);
  for (size_t Length = 0; !Rest.consumeInteger(10, Length);)
    Rest = Rest.substr(Length);
  return Rest.size() > 1 && Rest[0] == 'L' && isDigit(Rest[1]);
}

static std::string withoutAbiTags(std::string Name) {
  for (size_t At = Name.find("[abi:"); At != std::string::npos;
       At = Name.find("[abi:", At))
    Name.erase(At, Name.find(']', At) - At + 1);
  return Name;
}

std::string readableName(StringRef Symbol) {
  if (Symbol.size() > LongestDemangled || !isMangled(Symbol))
    return Symbol.str();
  if (Symbol.starts_with("?")) {
    auto NameOnly = MSDemangleFlags(
        MSDF_NoAccessSpecifier | MSDF_NoCallingConvention | MSDF_NoReturnType |
        MSDF_NoMemberType | MSDF_NoVariableType);
    std::string Name =
        take(microsoftDemangle(Symbol, nullptr, nullptr, NameOnly));
    return Name.empty() ? Symbol.str() : Name;
  }
  // A return type and parameters would bury the name. What follows a dot marks
  // a copy that the optimizer made.
  std::string Plain = Symbol.split('.').first.str();
  ItaniumPartialDemangler Parts;
  if (!Parts.partialDemangle(Plain.c_str()) && Parts.isFunction())
    return withoutAbiTags(take(Parts.getFunctionName(nullptr, nullptr)));
  std::string Whole = withoutAbiTags(demangle(Plain));
  std::string Function = enclosingFunction(Plain);
  if (Function.empty() || Whole == Plain)
    return Whole;
  return readableName(Function) +
         "()::" + StringRef(Whole).rsplit("::").second.str();
}

static bool showsExpression(StringRef Type) {
  return any_of(
      ArrayRef<StringRef>{"enable_if", " && ", " || ", " == ", " != "},
      [&](StringRef Mark) { return Type.contains(Mark); });
}

std::optional<TemplateStatic> TemplateStatic::parse(StringRef Symbol) {
  std::string Function = Symbol.contains('I') ? enclosingFunction(Symbol) : "";
  ItaniumPartialDemangler Parts;
  if (Function.empty() || Parts.partialDemangle(Function.c_str()) ||
      !Parts.isFunction())
    return std::nullopt;
  // Only a template's symbol has a return type, and only it has expressions.
  std::string Name = take(Parts.getFunctionName(nullptr, nullptr));
  if (!StringRef(Name).ends_with(">"))
    return std::nullopt;
  std::string Result = take(Parts.getFunctionReturnType(nullptr, nullptr));
  std::string Parameters = take(Parts.getFunctionParameters(nullptr, nullptr));

  TemplateStatic Parsed;
  // After "Tn", Clang gives the type of a non-type parameter, which the
  // demangler does not print.
  Parsed.HasExpression = showsExpression(Result + Parameters) ||
                         Regex("Tn.*enable_if").match(Function);
  Parsed.Entity = Name + (showsExpression(Parameters) ? "" : Parameters) +
                  Symbol.substr(Function.size() + 1).str();
  return Parsed;
}

} // namespace firstuse::binary
