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

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/LEB128.h"
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>

namespace firstuse {
namespace archive {

/// What tells a list from a struct.
template <typename T> using Resize = decltype(std::declval<T &>().resize(0));

class Writer {
public:
  explicit Writer(std::string &Bytes) : Bytes(Bytes) {}

  void write(const std::string &Text) {
    write(Text.size());
    Bytes += Text;
  }
  template <typename T> void write(const std::optional<T> &Item) {
    writeIfSet(Item);
  }
  template <typename T> void write(const std::shared_ptr<const T> &Item) {
    writeIfSet(Item);
  }
  template <typename T> void write(const T &Item) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
      writeNumber(static_cast<uint64_t>(Item));
    else if constexpr (llvm::is_detected<Resize, T>::value)
      writeAll(Item);
    else // fields() serves reading too, so it is not const.
      std::apply([&](const auto &...Fields) { (write(Fields), ...); },
                 const_cast<T &>(Item).fields());
  }

private:
  void writeNumber(uint64_t Number) {
    if (Number < 0x80)
      return Bytes.push_back(char(Number));
    uint8_t Buffer[10];
    Bytes.append(reinterpret_cast<char *>(Buffer),
                 llvm::encodeULEB128(Number, Buffer));
  }
  template <typename List> void writeAll(const List &Items) {
    write(Items.size());
    for (const auto &Item : Items)
      write(Item);
  }
  template <typename Maybe> void writeIfSet(const Maybe &Item) {
    write(bool(Item));
    if (Item)
      write(*Item);
  }

  std::string &Bytes;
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
  template <typename T> void read(std::optional<T> &Item) {
    if (readNumber()) {
      Item = T();
      read(*Item);
    }
  }
  template <typename T> void read(std::shared_ptr<const T> &Item) {
    if (readNumber()) {
      auto Made = std::make_shared<T>();
      read(*Made);
      Item = std::move(Made);
    }
  }
  template <typename T> void read(T &Item) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
      Item = static_cast<T>(readNumber());
    else if constexpr (llvm::is_detected<Resize, T>::value)
      readAll(Item);
    else
      std::apply([&](auto &...Fields) { (read(Fields), ...); }, Item.fields());
  }

private:
  template <typename List> void readAll(List &Items) {
    Items.resize(readSize());
    for (auto &Item : Items)
      read(Item);
  }
  uint64_t readNumber() {
    unsigned Length = 1;
    const char *Error = nullptr;
    uint64_t Number = !Rest.empty() && *Rest.bytes_begin() < 0x80
                          ? *Rest.bytes_begin()
                          : llvm::decodeULEB128(Rest.bytes_begin(), &Length,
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
  archive::Writer(Bytes).write(Value);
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
