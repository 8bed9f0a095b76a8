// A column of numbers whose length is not known until the file ends.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "rocwood/table.hpp"

namespace rocwood::reading {

/// Unlike a std::vector, it leaves new cells untouched, so that spare room takes no memory, and it
/// grows with realloc(), which moves a large block's pages instead of copying them.
class NumberArray {
 public:
  /// Makes room for `size` cells. If that takes more memory, takes enough for `likely_size`.
  void grow(std::size_t size, std::size_t likely_size) {
    if (size <= capacity_) return;
    const std::size_t ample = std::max({size, likely_size, capacity_ + capacity_ / 4});
    if (!reallocate(ample) && !reallocate(size)) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    // Faulting in ordinary pages one at a time takes as long as parsing the numbers that fill them.
    // The advice covers the first page too, lest the mapping be split and no longer movable.
    constexpr std::size_t kHugePageBytes = 2 << 20;
    const std::size_t bytes = capacity_ * sizeof(double);
    if (bytes < kHugePageBytes) return;
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(data()) % ::sysconf(_SC_PAGESIZE);
    ::madvise(reinterpret_cast<char*>(data()) - lead, lead + bytes, MADV_HUGEPAGE);
#endif
  }

  [[nodiscard]] double* data() { return cells_.get(); }

  /// Hands the first `size` cells to a column, and becomes empty.
  Column release(std::size_t size) {
    reallocate(size);
    capacity_ = 0;
    const std::shared_ptr<const double> owner = std::move(cells_);
    return Column::view({}, owner.get(), size, 1, owner);
  }

 private:
  bool reallocate(std::size_t capacity) {
    double* const old = cells_.release();
    void* const moved = std::realloc(old, std::max<std::size_t>(capacity, 1) * sizeof(double));
    cells_.reset(moved != nullptr ? static_cast<double*>(moved) : old);
    if (moved != nullptr) capacity_ = capacity;
    return moved != nullptr;
  }

  std::unique_ptr<double, void (*)(void*)> cells_ = {nullptr, std::free};
  std::size_t capacity_ = 0;
};

}  // namespace rocwood::reading
