#include "data/read/number_array.hpp"

#include <algorithm>
#include <new>
#include <utility>

namespace rocwood::reading {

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
}

Column NumberArray::release(std::string name, std::size_t size) {
  reallocate(size);
  capacity_ = 0;
  const std::shared_ptr<const double> owner = std::move(cells_);
  return Column::view(std::move(name), owner.get(), size, 1, owner);
}

}  // namespace rocwood::reading
