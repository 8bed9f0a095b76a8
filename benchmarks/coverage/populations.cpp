#include "populations.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

namespace rocwood::coverage {
namespace {

constexpr std::array kShifts = {1.4, 1.0, 0.7, 0.0, 0.0, 0.0};
constexpr double kSharedVariance = 0.9;
constexpr double kOtherClassInGroup = 0.1;

using Noise = std::array<double, kShifts.size()>;

Noise draw_noise(Random& random) {
  Noise noise;
  for (double& value : noise) {
    const double radius = std::sqrt(-2 * std::log(1 - random.uniform()));
    value = radius * std::cos(2 * std::numbers::pi * random.uniform());
  }
  return noise;
}

class TableBuilder {
 public:
  explicit TableBuilder(const Population& population) : population_(population) {}

  void add(int label, const Noise& noise) {
    for (std::size_t i = 0; i < kShifts.size(); ++i) {
      const double value = noise[i] + population_.separation * kShifts[i] * (label - 0.5);
      values_[i].push_back(!population_.coarse ? value : kShifts[i] > 0 && value > 0 ? 1 : 0);
    }
  }

  Table finish() {
    std::vector<Column> columns;
    for (std::vector<double>& values : values_) {
      columns.push_back(Column::numbers("x" + std::to_string(columns.size()), std::move(values)));
    }
    return Table(std::move(columns));
  }

 private:
  Population population_;
  std::array<std::vector<double>, kShifts.size()> values_;
};

}  // namespace

Dataset draw_training_set(const Population& population, Random& random) {
  Dataset data;
  TableBuilder table(population);
  for (std::uint32_t unit = 0; unit < population.units; ++unit) {
    const int label = random.uniform() < population.positive_share ? 1 : 0;
    const Noise shared = draw_noise(random);
    if (!population.grouped) {
      data.labels.push_back(label);
      table.add(label, shared);
      continue;
    }
    for (std::uint64_t rows = 2 + random.below(5); rows > 0; --rows) {
      Noise noise = draw_noise(random);
      for (std::size_t i = 0; i < noise.size(); ++i) {
        noise[i] =
            std::sqrt(kSharedVariance) * shared[i] + std::sqrt(1 - kSharedVariance) * noise[i];
      }
      data.labels.push_back(random.uniform() < kOtherClassInGroup ? 1 - label : label);
      data.groups.push_back(unit);
      table.add(data.labels.back(), noise);
    }
  }
  data.features = table.finish();
  return data;
}

Table draw_test_rows(const Population& population, int label, std::size_t rows, Random& random) {
  TableBuilder table(population);
  for (std::size_t row = 0; row < rows; ++row) table.add(label, draw_noise(random));
  return table.finish();
}

}  // namespace rocwood::coverage
