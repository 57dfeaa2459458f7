//===- Export.h - What the library exports ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CACHEALLOC_EXPORT_H
#define CACHEALLOC_EXPORT_H

#define CACHEALLOC_API __attribute__((visibility("default")))

#endif // CACHEALLOC_EXPORT_H
