// Chooses derived features one after another, each for what it adds to those before it. It looks at
// a bounded sample of rows and a bounded number of columns, so its time does not grow with a table.
#include <algorithm>
#include <cmath>
#include <utility>

#include "base/sort.hpp"
#include "members/derived/fitting.hpp"
#include "members/derived/residuals.hpp"

namespace rocwood {
namespace {

using Kind = DerivedFeature::Kind;

/// A category of so many levels gets a share and a count. With more than the second, those take its
/// place, since sets of so many levels would fit noise.
constexpr std::uint32_t kLevelsWorthShare = 16;
constexpr std::uint32_t kTooManyLevels = 32;

/// The gains that candidates need. Those of numbers are more, and more alike.
constexpr double kLeastKeyGain = 4;
constexpr double kLeastNumberGain = 6;

// How many of the leading columns of each type go into candidates.
constexpr std::size_t kCategoriesInKeys = 12;
constexpr std::size_t kNumbersInKeys = 5;
constexpr std::size_t kNumbersInPairs = 8;
constexpr std::size_t kCategoriesOfMedians = 3;
constexpr std::size_t kNumbersOfMedians = 4;

/// A number in a key is cut into so many ranges.
constexpr std::size_t kKeyRanges = 4;

/// So many pairs of alike numbers are tried, from so many numbers, judged on so many rows.
constexpr std::size_t kMostAlikePairs = 64;
constexpr std::size_t kNumbersForLikeness = 128;
constexpr std::size_t kRowsForLikeness = 256;

struct Candidate {
  DerivedFeature feature;
  RowClasses classes;
  double gain = 0;
};

struct NumberColumn {
  std::uint32_t feature;
  std::vector<double> values;  // of the sample
  bool never_negative;
};

template <class T>
std::span<const T> leading(const std::vector<T>& items, std::size_t most) {
  return std::span(items).first(std::min(most, items.size()));
}

OrderedRows first_units(const OrderedRows& bag) {
  const std::size_t size = std::min(bag.draws.size(), kMostSampledRows);
  OrderedRows sample = {{bag.draws.data(), bag.draws.data() + size},
                        {bag.unit_ends.begin(), std::ranges::lower_bound(bag.unit_ends, size)}};
  sample.unit_ends.push_back(size);
  return sample;
}

class Chooser {
 public:
  Chooser(const CodedTable& table, const TrainingCells& cells, const OrderedRows& sample,
          PilotFit pilot, std::size_t most, Job& job)
      : table_(table),
        cells_(cells),
        sample_(sample),
        reliance_(std::move(pilot.gains)),
        residuals_(sample, std::move(pilot.rows)),
        most_(most),
        job_(job) {}

  std::vector<DerivedFeature> choose(std::span<const std::uint32_t> replaced) {
    rank_columns();
    take_levels(replaced);
    list_key_columns();
    for (std::size_t i = 0; i < categories_in_keys_; ++i) {
      propose_keys(key_columns_[i], std::span(key_columns_).subspan(i + 1));
    }
    propose_number_pairs();
    propose_medians();
    while (chosen_.size() < most_ && take_best()) job_.check();
    return std::move(chosen_);
  }

 private:
  [[nodiscard]] Candidate share_by(const KeyColumn& column) const {
    RowClasses classes = {std::vector<std::uint16_t>(sample_.draws.size()), 0, true};
    KeyIndex index(std::min<std::size_t>(classes.ids.size(), column.values + 2));
    for (std::size_t i = 0; i < classes.ids.size(); ++i) {
      classes.ids[i] = index.add(digit_of(column, cells_.at(sample_.draws[i].row, column.feature)));
    }
    classes.count = index.keys().size();
    return {{.key = {column}}, std::move(classes)};
  }

  [[nodiscard]] Candidate share_by_level(std::uint32_t feature) const {
    return share_by({feature, table_.features()[feature].values});
  }

  [[nodiscard]] NumberColumn read_number(std::uint32_t feature) const {
    std::vector<double> values;
    values.reserve(sample_.draws.size());
    for (const Draw draw : sample_.draws) values.push_back(cells_.at(draw.row, feature));
    const bool never_negative = std::ranges::none_of(values, [](double x) { return x < 0; });
    return {feature, std::move(values), never_negative};
  }

  /// By what the pilot gained from each, and what a category's levels would add to that.
  void rank_columns() {
    for (std::uint32_t index = 0; index < table_.features().size(); ++index) {
      const CodedFeature& feature = table_.features()[index];
      // What is derived from a constrained number need not rise or fall with it.
      if (feature.is_constant() || feature.direction != 0) continue;
      if (feature.categorical) categories_.push_back(index);
      if (!feature.categorical && feature.values > 2) numbers_.push_back(index);
      if (feature.categorical && feature.values >= kLevelsWorthShare) {
        reliance_[index] += residuals_.gain(share_by_level(index).classes);
        job_.check();
      }
    }
    for (std::vector<std::uint32_t>* columns : {&categories_, &numbers_}) {
      std::ranges::stable_sort(*columns, std::greater(), [&](auto i) { return reliance_[i]; });
    }
    for (const std::uint32_t feature : leading(numbers_, kNumbersInPairs)) {
      leading_numbers_.push_back(read_number(feature));
    }
  }

  /// A category of many levels gets its share and its count without a test. The count tells a tree
  /// how far to trust the share, which no test of one feature would show.
  void take_levels(std::span<const std::uint32_t> replaced) {
    std::vector<std::uint32_t> taken;
    for (const std::uint32_t feature : categories_) {
      const bool has_room = 2 * (taken.size() + replaced.size()) < most_;
      if (std::ranges::count(replaced, feature) > 0 ||
          (has_room && table_.features()[feature].values >= kLevelsWorthShare)) {
        taken.push_back(feature);
      }
    }
    for (const std::uint32_t feature : taken) {
      const Candidate single = share_by_level(feature);
      residuals_.remove(single.classes);
      chosen_.push_back(single.feature);
    }
    for (std::size_t i = 0; i < taken.size() && 3 * chosen_.size() < 2 * most_; ++i) {
      chosen_.push_back({.kind = Kind::kCount, .key = chosen_[i].key});
    }
  }

  void list_key_columns() {
    for (const std::uint32_t feature : leading(categories_, kCategoriesInKeys)) {
      key_columns_.push_back(share_by_level(feature));
    }
    categories_in_keys_ = key_columns_.size();
    if (key_columns_.empty()) return;
    for (const NumberColumn& number : leading(leading_numbers_, kNumbersInKeys)) {
      std::vector<double> sorted = number.values;
      std::erase_if(sorted, [](double value) { return !std::isfinite(value); });
      sort_values(sorted);
      std::vector<double> edges;
      for (std::size_t range = 1; range < kKeyRanges && !sorted.empty(); ++range) {
        const double edge = sorted[range * sorted.size() / kKeyRanges] + 0.0;
        if (edges.empty() || edge > edges.back()) edges.push_back(edge);
      }
      const auto ranges = static_cast<std::uint32_t>(edges.size() + 1);
      if (ranges > 1) key_columns_.push_back(share_by({number.feature, ranges, std::move(edges)}));
    }
  }

  [[nodiscard]] static double least_gain(const Candidate& candidate) {
    return candidate.classes.by_key ? kLeastKeyGain : kLeastNumberGain;
  }

  void propose(Candidate candidate) {
    job_.check();
    candidate.gain = residuals_.gain(candidate.classes);
    if (candidate.gain > least_gain(candidate)) open_.push_back(std::move(candidate));
  }

  /// Lengthens a key by each of some columns.
  void propose_keys(const Candidate& stem, std::span<const Candidate> columns) {
    for (const Candidate& column : columns) {
      std::vector<KeyColumn> key = stem.feature.key;
      if (std::ranges::count(key, column.feature.key[0]) > 0) continue;
      key.push_back(column.feature.key[0]);
      std::ranges::sort(key, {}, &KeyColumn::feature);
      if (count_keys(key) == kKeyLimit || std::ranges::count(tried_keys_, key) > 0) continue;
      tried_keys_.push_back(key);
      propose({{.key = std::move(key)}, classes_by_keys(stem.classes, column.classes)});
    }
  }

  [[nodiscard]] static std::vector<double> operands_of(const NumberColumn& first,
                                                       const NumberColumn& second, bool divides) {
    std::vector<double> values = first.values;
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = divides ? values[i] / second.values[i] : values[i] - second.values[i];
    }
    return values;
  }

  void propose_pair(const NumberColumn& one, const NumberColumn& other) {
    const NumberColumn& first = one.feature < other.feature ? one : other;
    const NumberColumn& second = one.feature < other.feature ? other : one;
    const std::vector operands = {first.feature, second.feature};
    if (std::ranges::count(tried_pairs_, operands) > 0) return;
    tried_pairs_.push_back(operands);
    for (const bool divides : {false, true}) {
      propose({{.kind = Kind::kOperand, .operands = operands, .divides = divides},
               classes_by_range(operands_of(first, second, divides))});
    }
  }

  void propose_number_pairs() {
    for (std::size_t i = 0; i < leading_numbers_.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) propose_pair(leading_numbers_[j], leading_numbers_[i]);
    }
    const auto alike = alike_numbers(table_, leading(numbers_, kNumbersForLikeness),
                                     leading(sample_.draws, kRowsForLikeness));
    for (const auto& [first, second] : leading(alike, kMostAlikePairs)) {
      propose_pair(read_number(first), read_number(second));
    }
  }

  void propose_median(DerivedFeature feature, std::vector<double> values, const Candidate& level) {
    feature.key = level.feature.key;
    const std::vector<std::uint32_t> ids(level.classes.ids.begin(), level.classes.ids.end());
    const Medians medians(values, ids, level.classes.count);
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = combine(feature.kind, values[i], medians.of_others[i]);
    }
    propose({std::move(feature), classes_by_range(values)});
  }

  /// An amount, or a ratio such as a price for each piece, beside what is usual for its level.
  void propose_medians() {
    const std::span numbers = leading(leading_numbers_, kNumbersOfMedians);
    std::size_t done = 0;
    for (const Candidate& level : leading(key_columns_, categories_in_keys_)) {
      if (level.feature.key[0].values < kLevelsWorthShare || ++done > kCategoriesOfMedians)
        continue;
      for (std::size_t i = 0; i < numbers.size(); ++i) {
        const NumberColumn& own = numbers[i];
        const bool positive = std::ranges::none_of(own.values, [](double x) { return x <= 0; });
        propose_median({positive ? Kind::kOverMedian : Kind::kLessMedian, {own.feature}},
                       own.values, level);
        for (const NumberColumn& other : numbers.first(i)) {
          if (!own.never_negative || !other.never_negative) continue;
          propose_median({Kind::kOverMedian, {other.feature, own.feature}, true},
                         operands_of(other, own, true), level);
        }
      }
    }
  }

  /// Gains seldom rise as others are taken, so only the leader's is measured again.
  bool take_best() {
    while (!open_.empty()) {
      const auto best = std::ranges::max_element(open_, {}, &Candidate::gain);
      Candidate leader = std::move(*best);
      open_.erase(best);
      leader.gain = residuals_.gain(leader.classes);
      if (leader.gain <= least_gain(leader)) continue;
      if (std::ranges::any_of(open_, [&](auto& other) { return other.gain > leader.gain; })) {
        open_.push_back(std::move(leader));
        continue;
      }
      residuals_.remove(leader.classes);
      chosen_.push_back(leader.feature);
      if (leader.classes.by_key && leader.feature.key.size() < kMostKeyColumns) {
        propose_keys(leader, key_columns_);
      }
      return true;
    }
    return false;
  }

  const CodedTable& table_;
  const TrainingCells& cells_;
  const OrderedRows& sample_;
  std::vector<double> reliance_;  // by feature
  Residuals residuals_;
  std::size_t most_;
  Job& job_;

  std::vector<std::uint32_t> categories_;  // the leading ones first, as in all these lists
  std::vector<std::uint32_t> numbers_;
  std::vector<NumberColumn> leading_numbers_;
  std::vector<Candidate> key_columns_;  // categories, and then numbers
  std::size_t categories_in_keys_ = 0;
  std::vector<std::vector<KeyColumn>> tried_keys_;
  std::vector<std::vector<std::uint32_t>> tried_pairs_;
  std::vector<Candidate> open_;
  std::vector<DerivedFeature> chosen_;
};

/// The categories whose shares take their place. Those of the most levels come first.
std::vector<std::uint32_t> replaced_columns(const CodedTable& table, std::size_t most) {
  std::vector<std::uint32_t> replaced;
  for (std::uint32_t index = 0; index < table.features().size(); ++index) {
    const CodedFeature& feature = table.features()[index];
    if (feature.categorical && feature.values > kTooManyLevels) replaced.push_back(index);
  }
  std::ranges::stable_sort(replaced, std::greater(),
                           [&](std::uint32_t index) { return table.features()[index].values; });
  replaced.resize(std::min(replaced.size(), most));
  return replaced;
}

}  // namespace

DerivedChoice choose_derived(const CodedTable& table, const TrainingCells& cells,
                             const OrderedRows& bag, std::span<const double> weights,
                             std::size_t most, Random random, Job& job) {
  const std::vector<std::uint32_t> replaced = replaced_columns(table, most);
  std::vector<std::uint32_t> columns = varying_features(table);
  std::erase_if(columns, [&](auto index) { return std::ranges::count(replaced, index) > 0; });
  const OrderedRows sample = first_units(bag);
  PilotFit pilot = fit_pilot(table, columns, sample.draws, weights, random, job);
  return {Chooser(table, cells, sample, std::move(pilot), most, job).choose(replaced),
          std::move(columns)};
}

}  // namespace rocwood
