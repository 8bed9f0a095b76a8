#include "base/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace rocwood {
namespace {

template <class T>
void vector_sort(std::span<T> values) {
  // Older versions of Highway keep scratch space in the sorter.
  static thread_local const hwy::Sorter sorter;
  sorter(values.data(), values.size(), hwy::SortAscending());
}

/// Some versions of Highway lose infinities, and at random misplace numbers that differ in their
/// last bit. So the numbers are sorted as whole numbers of the same order. NaNs go last.
template <class Bits, class Real>
void sort_reals(std::span<Real> values) {
  const auto end =
      std::partition(values.begin(), values.end(), [](Real x) { return !std::isnan(x); });
  const std::span numbers(values.begin(), end);
  // It is its own inverse.
  const auto reverse_negatives = [numbers] {
    for (Real& number : numbers) {
      Bits bits = 0;
      std::memcpy(&bits, &number, sizeof bits);
      bits ^= bits < 0 ? std::numeric_limits<Bits>::max() : 0;
      std::memcpy(&number, &bits, sizeof bits);
    }
  };
  reverse_negatives();
  vector_sort(std::span(reinterpret_cast<Bits*>(numbers.data()), numbers.size()));
  reverse_negatives();
}

}  // namespace

void sort_values(std::span<float> values) { sort_reals<std::int32_t>(values); }
void sort_values(std::span<double> values) { sort_reals<std::int64_t>(values); }
void sort_values(std::span<std::uint64_t> values) { vector_sort(values); }

}  // namespace rocwood
