#include "base/sort.hpp"

#include <algorithm>
#include <vector>

#include "support/support.hpp"

namespace rocwood::test {
namespace {

TEST(Sort, AgreesWithTheStandardSortOnInfinitiesToo) {
  Random random(1);
  for (std::size_t size = 0; size < 1200; size += 1 + size / 4) {
    std::vector<double> values(size);
    for (double& value : values) value = normal(random) * (random.below(10) == 0 ? HUGE_VAL : 1);
    std::vector<double> expected = values;
    std::sort(expected.begin(), expected.end());
    std::vector<float> floats(values.begin(), values.end());
    sort_values(floats);
    ASSERT_EQ(floats, std::vector<float>(expected.begin(), expected.end()));
    sort_values(values);
    ASSERT_EQ(values, expected);
  }
}

TEST(Sort, KeepsNumbersApartThatDifferInTheirLastBit) {
  Random random(2);
  for (int run = 0; run < 1000; ++run) {
    std::vector<double> values(600);
    for (double& value : values) {
      value = random.below(8) == 0 ? random.uniform() : random.below(3) == 0 ? 0.5 : 1;
      if (random.below(3) == 0) value = std::nextafter(value, 0.0);
    }
    std::vector<double> expected = values;
    std::sort(expected.begin(), expected.end());
    sort_values(values);
    ASSERT_TRUE(values == expected) << run;
  }
}

}  // namespace
}  // namespace rocwood::test
