#include "base/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <limits>

namespace rocwood {
namespace {

template <class T>
void vector_sort(std::span<T> values) {
  // Older versions of Highway keep scratch space in the sorter.
  static thread_local const hwy::Sorter sorter;
  sorter(values.data(), values.size(), hwy::SortAscending());
}

}  // namespace

void sort_values(std::span<double> values) {
  // Some versions of Highway pad with the largest finite value, and so lose infinities.
  const auto end = std::partition(values.begin(), values.end(), [](double value) {
    return value < std::numeric_limits<double>::infinity();
  });
  vector_sort(std::span(values.begin(), end));
}

void sort_values(std::span<std::uint64_t> values) { vector_sort(values); }

}  // namespace rocwood
