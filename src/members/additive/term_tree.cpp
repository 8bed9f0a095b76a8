#include <algorithm>
#include <cmath>
#include <map>

#include "members/additive/additive.hpp"
#include "members/monotone.hpp"
#include "members/split.hpp"

namespace rocwood {
namespace {

/// Steps are multiples of this, a 128th of a logit, which keeps the trees small.
constexpr std::int64_t kFinestStep = kUnitLogit / 128;

/// The codes that share a leaf.
struct Plateau {
  std::int64_t step = 0;
  std::vector<std::int32_t> codes = {};
  std::uint32_t rows = 0;
};

std::int64_t step_of(double value) {
  const double logit = std::clamp(value, -kLargestLogit, kLargestLogit);
  return std::llround(logit * kUnitLogit / kFinestStep) * kFinestStep;
}

std::vector<Plateau> plateaus_of_number(const CodedFeature& feature, std::span<const double> values,
                                        std::span<const std::uint32_t> rows) {
  std::vector<Plateau> plateaus;
  for (std::uint32_t code = 0; code < values.size(); ++code) {
    const std::int64_t step = step_of(values[code]);
    if (code == 0 || code == feature.values || step != plateaus.back().step)
      plateaus.push_back({step});
    plateaus.back().codes.push_back(static_cast<std::int32_t>(code));
    plateaus.back().rows += rows[code];
  }
  return plateaus;
}

/// The first is that of missing and unseen levels, which always go left.
std::vector<Plateau> plateaus_of_category(const CodedFeature& feature,
                                          std::span<const double> values,
                                          std::span<const std::uint32_t> rows) {
  std::vector<Plateau> plateaus = {{feature.has_missing ? step_of(values.back()) : 0}};
  std::map<std::int64_t, Plateau> others;
  for (std::uint32_t code = 0; code < values.size(); ++code) {
    const std::int64_t step = rows[code] > 0 ? step_of(values[code]) : plateaus[0].step;
    Plateau& own = step == plateaus[0].step ? plateaus[0] : others[step];
    own.step = step;
    own.codes.push_back(static_cast<std::int32_t>(code));
    own.rows += rows[code];
  }
  for (auto& [step, plateau] : others) plateaus.push_back(std::move(plateau));
  return plateaus;
}

std::uint64_t rows_in(std::span<const Plateau> plateaus) {
  std::uint64_t rows = 0;
  for (const Plateau& plateau : plateaus) rows += plateau.rows;
  return rows;
}

struct TermTreeBuilder {
  const CodedFeature& coded;
  std::uint32_t feature;
  std::vector<std::uint8_t> all_right;
  /// The rows below the node that is being built, and the place among them of a missing number that
  /// training never had, which goes with the median.
  std::uint64_t passed = 0;
  std::uint64_t middle = 0;
  Tree tree = {{Node{}}};

  void build(std::size_t index, std::span<const Plateau> plateaus) {
    if (plateaus.size() == 1) {
      tree.nodes[index].value = kNoStep + plateaus[0].step;
      tree.nodes[index].cover = std::max(plateaus[0].rows, 1U);
      passed += plateaus[0].rows;
      return;
    }
    const bool parts_missing =
        !coded.categorical && std::cmp_equal(plateaus.back().codes[0], coded.values);
    const std::span left =
        plateaus.first(parts_missing ? plateaus.size() - 1 : plateaus.size() / 2);
    const std::span right = plateaus.subspan(left.size());
    Split split = {.feature = feature, .is_right = all_right.data()};
    std::vector<std::int32_t> levels;
    if (coded.categorical) {
      for (const Plateau& one : right)
        levels.insert(levels.end(), one.codes.begin(), one.codes.end());
      split.levels = levels;
    } else {
      split.last_left = left.back().codes.back();
      split.missing_right = parts_missing || passed + rows_in(left) <= middle;
    }
    const auto first_child = static_cast<std::uint32_t>(tree.nodes.size());
    tree.nodes[index] = make_node(coded, split, first_child, tree);
    tree.nodes.resize(first_child + 2);
    build(first_child, left);
    build(first_child + 1, right);
  }
};

}  // namespace

Tree tree_of_term(const CodedTable& table, std::uint32_t feature, std::span<const double> values,
                  std::span<const std::uint32_t> rows) {
  const CodedFeature& coded = table.features()[feature];
  const std::vector<Plateau> plateaus =
      (coded.categorical ? plateaus_of_category : plateaus_of_number)(coded, values, rows);
  TermTreeBuilder builder = {coded, feature, std::vector<std::uint8_t>(coded.codes(), 1)};
  builder.middle = rows_in(plateaus) / 2;
  builder.build(0, plateaus);
  if (coded.direction != 0) {
    const std::vector<std::uint64_t> covers = builder.tree.covers();
    make_monotone(builder.tree, table.features(),
                  std::vector<double>(covers.begin(), covers.end()));
  }
  return std::move(builder.tree);
}

}  // namespace rocwood
