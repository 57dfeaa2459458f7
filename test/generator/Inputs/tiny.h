// A container that compiles in a small part of std::vector's time.
#pragma once
#include <initializer_list>

template <class T> class Box {
public:
  Box() : Items(new T[Room]), Count(0) {}
  Box(int Copies, T Value) : Box() {
    while (Copies--)
      push_back(Value);
  }
  Box(std::initializer_list<T> Values) : Box() { append(Values.begin(), Values.end()); }
  Box(const Box &Other) : Box() { append(Other.Items, Other.Items + Other.Count); }
  Box &operator=(const Box &) = delete;
  ~Box() { delete[] Items; }

  const T *begin() const { return Items; }
  const T *end() const { return Items + Count; }
  T *data() { return Items; }
  const T *data() const { return Items; }
  unsigned size() const noexcept { return Count; }
  void push_back(T Value) { Items[Count++] = static_cast<T &&>(Value); }

private:
  void append(const T *From, const T *To) {
    while (From != To)
      push_back(*From++);
  }

  // stdio writes straight past a buffer of under 128 bytes.
  enum { Room = sizeof(T) == 1 ? 256 : 64 };
  T *Items;
  unsigned Count;
};

typedef Box<int> List;
