//===- PublicApi.h - What a client can name ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_LINK_PUBLICAPI_H
#define FIRSTUSE_CHECKS_LINK_PUBLICAPI_H

#include "checks/link/Program.h"
#include <functional>

namespace firstuse {

class PublicApi {
public:
  /// Whether a client can include the header, which a file of the build reads.
  using HeaderTest = std::function<bool(FileIndex, const std::string &)>;

  PublicApi(const Program &Whole, HeaderTest IsPublicHeader)
      : Whole(Whole), IsPublicHeader(std::move(IsPublicHeader)) {}

  bool isInPublicHeader(FileIndex File, Point Where);
  /// Whether a client can both declare it and link to it.
  bool isPublic(const Routine &Code);
  bool isPublic(const Variable &Var);
  /// False for an instance of a template that a client could not name.
  bool hasPublicArguments(const Routine &Code);
  /// Where a client sees it. The point has no file if it does not.
  Point declarationOf(const Routine &Code);
  Point declarationOf(const Variable &Var);
  /// Whether only a client that links the library statically can be built
  /// before this static.
  bool needsStaticLink(const Variable &Var);

private:
  bool isExported(SymbolId Id, FileIndex File, bool IsHidden) const;

  const Program &Whole;
  HeaderTest IsPublicHeader;
  /// By whether its reader is a library's, and by the header.
  llvm::DenseMap<std::pair<unsigned, Digest>, bool> Headers;
};

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_LINK_PUBLICAPI_H
