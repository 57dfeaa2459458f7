//===- TryInWorkers.h - Work that may as well fail --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_REFACTOR_PARSE_TRYINWORKERS_H
#define FIRSTUSE_REFACTOR_PARSE_TRYINWORKERS_H

#include "checks/model/Serialize.h"
#include "refactor/parse/Explain.h"
#include "refactor/parse/Workers.h"

namespace firstuse {

/// Like runWorkers, but \p Done hears only of successes: a shortcut that fails
/// is just not taken.
template <typename Result>
void tryInWorkers(const llvm::Twine &Phase, llvm::ArrayRef<FileIndex> Items,
                  unsigned Parallel,
                  llvm::function_ref<llvm::Expected<Result>(FileIndex)> Work,
                  llvm::function_ref<void(FileIndex, Result)> Done) {
  runWorkers(
      Phase, Items, Parallel,
      [&](FileIndex Item) -> llvm::Expected<std::string> {
        llvm::Expected<Result> Made = Work(Item);
        if (!Made)
          return Made.takeError();
        return toBytes(*Made);
      },
      [&](FileIndex Item, llvm::Expected<std::string> Bytes) {
        llvm::Expected<Result> Made =
            Bytes ? fromBytes<Result>(*Bytes) : Bytes.takeError();
        if (Made)
          Done(Item, std::move(*Made));
        else
          explainSpeed("failed while " + Phase + ": " +
                       toString(Made.takeError()));
      });
}

} // namespace firstuse

#endif // FIRSTUSE_REFACTOR_PARSE_TRYINWORKERS_H
