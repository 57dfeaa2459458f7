//===- Serialize.h - Plain values to bytes and back -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Carries results from a worker to its parent. A struct takes part by having
// `auto fields() { return std::tie(...); }`.
//
//===----------------------------------------------------------------------===//

#ifndef FIRSTUSE_CHECKS_MODEL_SERIALIZE_H
#define FIRSTUSE_CHECKS_MODEL_SERIALIZE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

namespace firstuse {
namespace archive {

class Writer {
public:
  explicit Writer(llvm::raw_ostream &OS) : OS(OS) {}

  void write(const std::string &Text) {
    write(Text.size());
    OS << Text;
  }
  template <typename T> void write(const std::vector<T> &Items) {
    write(Items.size());
    for (const T &Item : Items)
      write(Item);
  }
  template <typename T> void write(const std::optional<T> &Item) {
    write(Item.has_value());
    if (Item)
      write(*Item);
  }
  template <typename T> void write(const T &Item) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
      llvm::encodeULEB128(static_cast<uint64_t>(Item), OS);
    else // fields() serves reading too, so it is not const.
      std::apply([&](const auto &...Fields) { (write(Fields), ...); },
                 const_cast<T &>(Item).fields());
  }

private:
  llvm::raw_ostream &OS;
};

class Reader {
public:
  explicit Reader(llvm::StringRef Bytes) : Rest(Bytes) {}

  bool isComplete() const { return !Failed && Rest.empty(); }

  void read(std::string &Text) {
    size_t Size = readSize();
    Text = Rest.take_front(Size);
    Rest = Rest.drop_front(Size);
  }
  template <typename T> void read(std::vector<T> &Items) {
    Items.resize(readSize());
    for (T &Item : Items)
      read(Item);
  }
  template <typename T> void read(std::optional<T> &Item) {
    if (readNumber()) {
      Item = T();
      read(*Item);
    }
  }
  template <typename T> void read(T &Item) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
      Item = static_cast<T>(readNumber());
    else
      std::apply([&](auto &...Fields) { (read(Fields), ...); }, Item.fields());
  }

private:
  uint64_t readNumber() {
    unsigned Length = 0;
    const char *Error = nullptr;
    uint64_t Number = llvm::decodeULEB128(Rest.bytes_begin(), &Length,
                                          Rest.bytes_end(), &Error);
    Failed |= Error != nullptr;
    Rest = Rest.substr(Length);
    return Failed ? 0 : Number;
  }
  /// Every element takes a byte at least, which bounds what we allocate.
  size_t readSize() {
    uint64_t Size = readNumber();
    Failed |= Size > Rest.size();
    return Failed ? 0 : Size;
  }

  llvm::StringRef Rest;
  bool Failed = false;
};

} // namespace archive

template <typename T> std::string toBytes(const T &Value) {
  std::string Bytes;
  llvm::raw_string_ostream OS(Bytes);
  archive::Writer(OS).write(Value);
  return Bytes;
}

template <typename T> llvm::Expected<T> fromBytes(llvm::StringRef Bytes) {
  T Value{};
  archive::Reader Input(Bytes);
  Input.read(Value);
  if (!Input.isComplete())
    return llvm::createStringError("the data is truncated or corrupt");
  return Value;
}

} // namespace firstuse

#endif // FIRSTUSE_CHECKS_MODEL_SERIALIZE_H
