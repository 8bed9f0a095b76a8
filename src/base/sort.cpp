#include "base/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace rocwood {
namespace {

template <class T>
void vector_sort(std::span<T> values) {
  // Older versions of Highway keep scratch space in the sorter.
  static thread_local const hwy::Sorter sorter;
  sorter(values.data(), values.size(), hwy::SortAscending());
}

}  // namespace

void sort_values(std::span<double> values) { vector_sort(values); }
void sort_values(std::span<float> values) { vector_sort(values); }
void sort_values(std::span<std::uint64_t> values) { vector_sort(values); }

}  // namespace rocwood
