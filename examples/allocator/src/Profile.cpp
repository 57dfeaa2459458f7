//===- Profile.cpp - The sizes that a run asks for ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Profile.h"
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>

namespace cachealloc {
namespace {

bool isWanted() {
  static const bool Wanted = std::getenv("CACHEALLOC_PROFILE") != nullptr;
  return Wanted;
}

std::map<std::size_t, std::size_t> &requestsBySize() {
  static std::map<std::size_t, std::size_t> Requests;
  return Requests;
}

struct Report {
  ~Report() {
    if (!isWanted())
      return;
    for (auto [Size, Count] : requestsBySize())
      std::printf("profile: %zu of %zu bytes\n", Count, Size);
  }
} ReportAtExit;

} // namespace

void profileRequest(std::size_t ClassSize) {
  if (!isWanted())
    return;
  static std::mutex Lock;
  std::lock_guard Guard(Lock);
  ++requestsBySize()[ClassSize];
}

} // namespace cachealloc
