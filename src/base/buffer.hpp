// Large arrays for hot loops.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <type_traits>

#include "base/job.hpp"

namespace rocwood {

/// Memory that starts on a cache line, in huge pages if it is large and the system offers them.
/// Release it with std::free.
void* allocate_aligned(std::size_t bytes);

/// Has the system supply fresh memory's pages now, each to one thread. Threads that first write to
/// the same huge page together would each clear one.
void claim_pages(std::span<std::uint8_t> memory, Job& job);

/// A fixed array that is not initialised, so its pages are first touched by the threads that
/// fill them, and pages that are never written cost nothing.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(std::size_t size)
      : values_(static_cast<T*>(allocate_aligned(size * sizeof(T)))), size_(size) {}

  /// Makes room for `size` values, forgetting those it held if it must grow.
  void make_room(std::size_t size) {
    if (size > size_) *this = Buffer(size + size / 8);
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] T* data() { return values_.get(); }
  [[nodiscard]] const T* data() const { return values_.get(); }
  T& operator[](std::size_t index) { return data()[index]; }
  const T& operator[](std::size_t index) const { return data()[index]; }

 private:
  struct Free {
    void operator()(T* values) const { std::free(values); }
  };
  std::unique_ptr<T, Free> values_;
  std::size_t size_ = 0;
};

}  // namespace rocwood
