//===- WriteYaml.cpp - A plan for clang-apply-replacements ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "refactor/apply/Output.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace firstuse {

/// LLVM's YAML writer drops what is not UTF-8, though its reader takes it.
static void printQuoted(StringRef Text, raw_ostream &OS) {
  OS << '"';
  for (unsigned char Byte : Text) {
    if (Byte == '"' || Byte == '\\')
      OS << '\\' << Byte;
    else if (Byte == '\n')
      OS << "\\n";
    else if (Byte < ' ' || Byte == 0x7F)
      OS << "\\x" << format_hex_no_prefix(Byte, 2);
    else
      OS << Byte;
  }
  OS << "\"\n";
}

void exportFixes(ArrayRef<FileChange> Changes, raw_ostream &OS) {
  OS << "---\nMainSourceFile: \"\"\nReplacements:"
     << (Changes.empty() ? " []\n" : "\n");
  for (const FileChange &Change : Changes)
    for (const Edit &Next : Change.Edits) {
      printQuoted(Change.Path, OS << "  - FilePath: ");
      OS << "    Offset: " << Next.Offset << "\n    Length: " << Next.Length
         << '\n';
      printQuoted(Next.Text, OS << "    ReplacementText: ");
    }
  OS << "...\n";
}

} // namespace firstuse
