//===- Backend.cpp - Choose a back end ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "cachealloc/Backend.h"
#include "DeviceBackend.h"
#include "Option.h"
#include "cachealloc/HostBackend.h"
#include <stdexcept>

namespace cachealloc {

static const Option BackendOption("backend", "auto");

std::unique_ptr<Backend> createBackend(const Config &Settings) {
  std::string Choice = BackendOption.valueIn(Settings);
  if (Choice == "auto")
    Choice = hasDevice() ? "device" : "host";
  if (Choice == "device")
    return createDeviceBackend();
  if (Choice == "host")
    return createHostBackend();
  throw std::invalid_argument(
      "option 'backend' must be auto, device or host, not '" + Choice + "'");
}

} // namespace cachealloc
