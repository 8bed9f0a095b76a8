// A column of numbers whose length is not known until the file ends.
#pragma once

#include <cstdlib>
#include <memory>
#include <string>

#include "rocwood/table.hpp"

namespace rocwood::reading {

/// Unlike a std::vector, it leaves new cells untouched, so that spare room takes no memory, and it
/// grows with realloc(), which moves a large block's pages instead of copying them.
class NumberArray {
 public:
  /// Makes room for `size` cells. If that takes more memory, takes enough for `likely_size`.
  void grow(std::size_t size, std::size_t likely_size);

  [[nodiscard]] double* data() { return cells_.get(); }

  /// Hands the first `size` cells to a column, and becomes empty.
  Column release(std::string name, std::size_t size);

 private:
  struct Free {
    void operator()(double* cells) const { std::free(cells); }
  };

  bool reallocate(std::size_t capacity);

  std::unique_ptr<double, Free> cells_;
  std::size_t capacity_ = 0;
};

}  // namespace rocwood::reading
