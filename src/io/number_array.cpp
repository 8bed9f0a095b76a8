#include "io/number_array.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <new>
#include <utility>

namespace rocwood::reading {
namespace {

/// Faulting in ordinary pages one at a time takes as long as parsing the numbers that fill them.
/// The advice covers the block's first page too, lest the mapping be split and no longer movable.
void prefer_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePageBytes = 2 << 20;
  if (bytes < kHugePageBytes) return;
  const std::size_t lead = reinterpret_cast<std::uintptr_t>(block) % ::sysconf(_SC_PAGESIZE);
  ::madvise(static_cast<char*>(block) - lead, lead + bytes, MADV_HUGEPAGE);
#endif
}

}  // namespace

bool NumberArray::reallocate(std::size_t capacity) {
  double* const old = cells_.release();
  void* const moved = std::realloc(old, std::max<std::size_t>(capacity, 1) * sizeof(double));
  if (moved == nullptr) {
    cells_.reset(old);
    return false;
  }
  cells_.reset(static_cast<double*>(moved));
  capacity_ = capacity;
  return true;
}

void NumberArray::grow(std::size_t size, std::size_t likely_size) {
  if (size <= capacity_) return;
  const std::size_t ample = std::max({size, likely_size, capacity_ + capacity_ / 4});
  if (!reallocate(ample) && !reallocate(size)) throw std::bad_alloc();
  prefer_huge_pages(data(), capacity_ * sizeof(double));
}

Column NumberArray::release(std::string name, std::size_t size) {
  reallocate(size);
  capacity_ = 0;
  const std::shared_ptr<const double> owner = std::move(cells_);
  return Column::view(std::move(name), owner.get(), size, 1, owner);
}

}  // namespace rocwood::reading
