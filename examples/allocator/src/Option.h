//===- Option.h - An option that lives beside its user ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_SRC_OPTION_H
#define CACHEALLOC_SRC_OPTION_H

#include "cachealloc/Config.h"
#include <string>

namespace cachealloc {

/// Define one at namespace scope, and Config::parse accepts its key.
class Option {
public:
  Option(const char *Key, const char *Default);
  std::string valueIn(const Config &Settings) const;

private:
  const char *Key;
  const char *Default;
};

} // namespace cachealloc

#endif // CACHEALLOC_SRC_OPTION_H
