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
constexpr std::size_t kPeriods = 16;
constexpr double kLevelsPerUnit = 25;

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

  void add(int label, const Noise& noise, double move = 0) {
    for (std::size_t i = 0; i < kShifts.size(); ++i) {
      const double value = noise[i] + kShifts[i] * (population_.separation * (label - 0.5) + move);
      values_[i].push_back(!population_.coarse ? value : kShifts[i] > 0 && value > 0 ? 1 : 0);
    }
  }

  Table finish() {
    std::vector<Column> columns;
    for (std::vector<double>& values : values_) {
      const bool as_levels = population_.as_levels && columns.size() % 2 == 0;
      for (double& value : values) value = as_levels ? std::floor(kLevelsPerUnit * value) : value;
      const Column column =
          Column::numbers("x" + std::to_string(columns.size()), std::move(values));
      columns.push_back(as_levels ? column.as_categories() : column);
    }
    return Table(std::move(columns));
  }

 private:
  Population population_;
  std::array<std::vector<double>, kShifts.size()> values_;
};

void add_group(std::uint32_t group, int label, const Noise& shared, TableBuilder& table,
               Dataset& data, Random& random) {
  for (std::uint64_t rows = 2 + random.below(5); rows > 0; --rows) {
    Noise noise = draw_noise(random);
    for (std::size_t i = 0; i < noise.size(); ++i) {
      noise[i] = std::sqrt(kSharedVariance) * shared[i] + std::sqrt(1 - kSharedVariance) * noise[i];
    }
    data.labels.push_back(random.uniform() < kOtherClassInGroup ? 1 - label : label);
    data.groups.push_back(group);
    table.add(data.labels.back(), noise);
  }
}

void scatter_groups(double patch, Dataset& data, Random& random) {
  constexpr double kLand = 100;
  for (std::vector<double>& axis : data.coordinates) {
    std::vector<double> corners(data.groups.back() + 1);
    for (double& corner : corners) corner = (kLand - patch) * random.uniform();
    for (const std::uint32_t group : data.groups)
      axis.push_back(corners[group] + patch * random.uniform());
  }
  data.groups.clear();
}

/// One for each period of training, and one for the next.
std::vector<double> draw_moves(const Population& population, Random& random) {
  std::vector<double> moves;
  double level = 0;
  for (std::size_t period = 0; period <= kPeriods; ++period) {
    const Noise noise = draw_noise(random);
    level += population.trend + population.wander * noise[0];
    moves.push_back(level + population.scatter * noise[1]);
  }
  return moves;
}

}  // namespace

double positive_rows(const Population& population) {
  const double share = population.positive_share;
  return population.grouped ? std::lerp(share, 1 - share, kOtherClassInGroup) : share;
}

Drawn draw_training_set(const Population& population, Random& random) {
  Drawn drawn;
  Dataset& data = drawn.data;
  const bool timed = population.scatter != 0 || population.wander != 0 || population.trend != 0;
  std::vector<double> moves = {0};
  if (timed) {
    moves = draw_moves(population, random);
    drawn.moves = {moves.back()};
  } else if (population.segment_gap > 0) {
    drawn.moves = moves = {-population.segment_gap, 0, population.segment_gap};
    data.segment_names = {"low", "middle", "high"};
  }

  TableBuilder table(population);
  for (std::uint32_t unit = 0; unit < population.units;) {
    const int label = random.uniform() < population.positive_share ? 1 : 0;
    const Noise noise = draw_noise(random);
    if (population.grouped) {
      add_group(unit++, label, noise, table, data, random);
      continue;
    }
    if (population.near_weight != population.far_weight) {
      const bool near = (label == 0 ? noise[0] : -noise[0]) > kShifts[0] / 2;
      const double weight = near ? population.near_weight : population.far_weight;
      if (random.uniform() * weight > 1) continue;
      data.sampling_weights.push_back(weight);
    }
    const std::size_t place = timed ? unit * kPeriods / population.units : unit % moves.size();
    if (timed) data.times.push_back(static_cast<double>(place));
    if (!data.segment_names.empty()) data.segments.push_back(place);
    for (std::size_t copy = 0; copy < (label == 1 ? population.copies : 1); ++copy) {
      data.labels.push_back(label);
      table.add(label, noise, moves[place]);
    }
    ++unit;
  }
  if (population.patch > 0) scatter_groups(population.patch, data, random);
  data.features = table.finish();
  return drawn;
}

Table draw_test_rows(const Population& population, int label, std::size_t rows,
                     std::span<const double> moves, Random& random) {
  TableBuilder table(population);
  for (std::size_t row = 0; row < rows; ++row) {
    table.add(label, draw_noise(random), moves[row % moves.size()]);
  }
  return table.finish();
}

}  // namespace rocwood::coverage
