//===- Units.h - The suffixes of a size -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_SRC_UNITS_H
#define CACHEALLOC_SRC_UNITS_H

#include <map>

namespace cachealloc {

class Units {
public:
  /// Such as 20 for 'M', or 0 for a letter that is no unit.
  static unsigned shiftOf(char Letter) {
    auto Found = Shifts.find(Letter);
    return Found == Shifts.end() ? 0 : Found->second;
  }

private:
  inline static const std::map<char, unsigned> Shifts{
      {'K', 10}, {'M', 20}, {'G', 30}};
};

} // namespace cachealloc

#endif // CACHEALLOC_SRC_UNITS_H
