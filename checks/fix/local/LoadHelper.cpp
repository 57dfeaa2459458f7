//===- LoadHelper.cpp - The code that finds a loaded copy -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The texts are valid from C89 and C++98 on. In them, $word$ is a function's
// name and @word@ is something that depends on the language or the call.
//
//===----------------------------------------------------------------------===//

#include "checks/fix/local/LoadHelper.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace firstuse {

constexpr StringLiteral DlopenText = R"(
#ifdef __linux__
@include@
// Declared here, since <link.h> would bring thousands of macros.
struct dl_phdr_info;
@extern@int dl_iterate_phdr(int (*)(@struct@dl_phdr_info *, __SIZE_TYPE__, void *), void *);

@linkage@ const char *$file_name_of$(const char *path) {
  const char *slash = __builtin_strrchr(path, '/');
  return slash ? slash + 1 : path;
}

// libfoo.so.1 may be loaded as libfoo.so, libfoo.so.1.2 or, from a Python
// wheel, libfoo-1a2b3c4d.so.1.
@linkage@ @bool@ $is_same_library$(const char *path, const char *wanted) {
  __SIZE_TYPE__ stem;
  path = $file_name_of$(path);
  wanted = $file_name_of$(wanted);
  stem = __builtin_strcspn(wanted, ".");
  if (__builtin_strncmp(path, wanted, stem) != 0)
    return @false@;
  path += stem;
  wanted += stem;
  if (*path == '-')
    path += __builtin_strspn(path, "-0123456789abcdef");
  return *path == '.' &&
         (__builtin_strncmp(path, wanted, __builtin_strlen(wanted)) == 0 ||
          __builtin_strncmp(path, wanted, __builtin_strlen(path)) == 0);
}

@linkage@ int $find_loaded_copy$(@struct@dl_phdr_info *info, __SIZE_TYPE__@size@, void *data) {
  const char **name = @data@;
  const char *path = @fields@[1]; /* info->dlpi_name */
@unused@  if (!$is_same_library$(path, *name))
    return 0;
  *name = path;
  return 1;
}

// Two copies of a device runtime share no state, so open the one that the
// process has loaded already, if any.
@attribute@@linkage@ const char *$prefer_loaded_copy$(const char *name) {
@variables@  if (@exempt@)
    return name;
  dl_iterate_phdr($find_loaded_copy$, &name);
  return name;
}
#else
@attribute@@linkage@ const char *$prefer_loaded_copy$(const char *name) { return name; }
#endif
)";

constexpr StringLiteral WindowsText = R"(
#ifdef _WIN32
// Two copies of a device runtime share no state, so take the one that the
// process has loaded already, if any.
@linkage@ HMODULE $@name@$(const @char@ *path@parameters@) {
  const @char@ *name = path;
  const @char@ *next;
  HMODULE loaded;
  for (next = path; *next; ++next)
    if (*next == '\\' || *next == '/')
      name = next + 1;
  if (GetModuleHandleEx@suffix@(0, name, &loaded))
    return loaded;
  return @loader@(path@arguments@);
}
#endif
)";

static std::string expand(StringRef Text, char Mark,
                          function_ref<std::string(StringRef)> Meaning) {
  std::string Result;
  bool IsMarked = false;
  for (StringRef Piece : split(Text, Mark)) {
    Result += IsMarked ? Meaning(Piece) : Piece.str();
    IsMarked = !IsMarked;
  }
  return Result;
}

static std::string withBlockComments(StringRef Text) {
  SmallVector<StringRef> Lines(split(Text, '\n'));
  std::vector<std::string> Result;
  for (size_t I = 0; I < Lines.size(); ++I) {
    Result.push_back(Lines[I].str());
    if (!Lines[I].starts_with("//"))
      continue;
    Result.back().replace(0, 2, Lines[I - 1].starts_with("//") ? " *" : "/*");
    if (!Lines[I + 1].starts_with("//"))
      Result.back() += " */";
  }
  return join(Result, "\n");
}

static LoadHelper write(StringRef Text, const HelperStyle &Style,
                        StringMap<std::string> Words) {
  Words["linkage"] = !Style.InHeader ? "static"
                     : Style.IsCxx   ? "inline"
                                     : "static __inline";
  LoadHelper Made;
  Made.Text = expand(
      expand(Text, '@', [&](StringRef Word) { return Words.lookup(Word); }),
      '$', [&](StringRef Word) {
        std::string Name = Style.Prefix + Word.str();
        if (Style.CamelCase)
          Name = convertToCamelFromSnakeCase(Name);
        if (!is_contained(Made.Names, Name))
          Made.Names.push_back(Name);
        return Name;
      });
  if (!Style.IsCxx)
    Made.Text = withBlockComments(Made.Text);
  return Made;
}

LoadHelper dlopenHelper(const HelperStyle &Style, const LoadedCopyFix &Fix) {
  StringMap<std::string> Words;
  if (Style.IsCxx)
    Words = {{"bool", "bool"},
             {"false", "false"},
             {"extern", "extern \"C\" "},
             {"fields", "reinterpret_cast<const char **>(info)"},
             {"data", "static_cast<const char **>(data)"}};
  else
    Words = {{"bool", "int"},
             {"false", "0"},
             {"struct", "struct "},
             {"size", " size"},
             {"unused", "  (void)size;\n"},
             {"fields", "((const char **)info)"},
             {"data", "(const char **)data"}};
  if (!Fix.Overrides.empty())
    Words["include"] = "#include <stdlib.h>\n";
  if (Style.MaybeUnused && !Style.InHeader)
    Words["attribute"] = "__attribute__((unused))\n";

  std::vector<std::string> Exempt{"!name"};
  for (auto [Position, Variable] : enumerate(Fix.Overrides)) {
    std::string Local = "chosen" + (Position ? utostr(Position + 1) : "");
    if (Position == 0)
      Words["variables"] = Style.IsCxx
                               ? "  // The user's own choice stays.\n"
                               : "  /* The user's own choice stays. */\n";
    Words["variables"] +=
        "  const char *" + Local + " = getenv(\"" + Variable + "\");\n";
    Exempt.push_back("(" + Local + " && __builtin_strcmp(name, " + Local +
                     ") == 0)");
  }
  SmallVector<std::string> Others;
  for (const std::string &Path : Fix.Paths)
    Others.push_back("__builtin_strcmp(name, \"" + Path + "\") != 0");
  for (const std::string &Library : Fix.Libraries)
    Others.push_back("!$is_same_library$(name, \"" + Library + "\")");
  if (Others.size() == 1)
    Exempt.push_back(Others[0]);
  else if (!Others.empty())
    Exempt.push_back("(" + join(Others, " &&\n       ") + ")");
  Words["exempt"] = join(
      Exempt, Exempt.size() > 2 || Others.size() > 1 ? " ||\n      " : " || ");
  return write(DlopenText, Style, std::move(Words));
}

LoadHelper windowsHelper(const HelperStyle &Style, StringRef Loader) {
  StringRef Suffix =
      Loader.ends_with("A") || Loader.ends_with("W") ? Loader.take_back() : "";
  bool IsExtended = Loader.drop_back(Suffix.size()).ends_with("Ex");
  return write(
      WindowsText, Style,
      {{"name", std::string("load_library_once") + (IsExtended ? "_ex" : "") +
                    (Suffix.empty() ? "" : "_" + Suffix.lower())},
       {"char", Suffix.empty()  ? "TCHAR"
                : Suffix == "A" ? "char"
                                : "wchar_t"},
       {"suffix", Suffix.str()},
       {"loader", Loader.str()},
       {"parameters", IsExtended ? ", HANDLE file, DWORD flags" : ""},
       {"arguments", IsExtended ? ", file, flags" : ""}});
}

} // namespace firstuse
