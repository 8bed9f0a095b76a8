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

template <class Real>
void sort_reals(std::span<Real> values) {
  // Some versions of Highway pad with the largest finite value, and so lose infinities.
  const auto end = std::partition(values.begin(), values.end(), [](Real value) {
    return value < std::numeric_limits<Real>::infinity();
  });
  vector_sort(std::span(values.begin(), end));
}

}  // namespace

void sort_values(std::span<float> values) { sort_reals(values); }
void sort_values(std::span<double> values) { sort_reals(values); }
void sort_values(std::span<std::uint64_t> values) { vector_sort(values); }

}  // namespace rocwood
