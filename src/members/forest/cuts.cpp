#include "members/forest/cuts.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/sort.hpp"
#include "members/forest/histogram.hpp"

namespace rocwood {
namespace {

/// Up to this many levels are ranked by comparing all pairs. A power of two.
constexpr std::uint32_t kFewLevels = 64;

/// Repeats every cut with the missing values on its left.
void add_missing_left(Cuts& cuts) {
  if (cuts.missing.total() == 0) return;
  const ClassArrays left = cuts.left.arrays();
  for (std::size_t i = 0; i < cuts.count; ++i) left.set(cuts.count + i, left[i] + cuts.missing);
}

}  // namespace

std::uint32_t Cuts::next_code(std::uint32_t from) const {
  if (one_per_bin) {
    const std::int32_t before = from > 0 ? left[from - 1].total() : 0;
    while (from < count && left[from].total() == before) ++from;
    return from;
  }
  // Codes below `from` wrap around to distances that are larger than any real one.
  std::uint32_t distance = kHeaviestBag;
  for (std::size_t i = 0; i < count; ++i) distance = std::min(distance, codes[i] - from);
  return from + distance;
}

CutLister::CutLister(const CodedTable& table, const Kernels& kernels)
    : table_(table), kernels_(kernels), draw_weights_(kFewDraws), level_weights_(most_cuts(table)) {
  if (table.any_wide()) wide_bins_.resize(2 * (most_cuts(table) + kWidestVector));
}

std::size_t CutLister::most_cuts(const CodedTable& table) {
  std::size_t most = kFewDraws;
  for (const CodedFeature& feature : table.features()) {
    most = std::max<std::size_t>(most, feature.codes());
  }
  return most;
}

void CutLister::enter(std::span<const Draw> draws, const CutRule& rule, const ByteView& codes,
                      Random* shuffle) {
  draws_ = draws;
  node_draws_ = draws.size();
  rule_ = rule;
  codes_ = codes;
  shuffle_ = shuffle;
  has_draw_weights_ = false;
}

bool CutLister::list(ClassArrays histogram, float to_beat, Cuts& cuts) {
  const CodedFeature& feature = table_.features()[cuts.feature];
  cuts.missing = {};
  cuts.one_per_bin = false;
  if (feature.categorical) {
    list_levels(feature, feature.is_wide() ? wide_histogram(feature) : histogram, cuts);
  } else if (prefers_pairs(feature)) {
    list_by_pairs(feature, cuts);
  } else if (!feature.is_wide()) {
    list_by_bin(feature, histogram, cuts);
  } else if (!prefers_refining(feature)) {
    list_by_sorting(feature, false, cuts);
  } else if (coarse_.find_promising(kernels_, rule_, histogram, to_beat)) {
    list_by_sorting(feature, true, cuts);
  } else {
    return false;
  }
  add_missing_left(cuts);
  return true;
}

ClassArrays CutLister::wide_histogram(const CodedFeature& feature) {
  const ClassArrays bins = {wide_bins_.data(), wide_bins_.data() + wide_bins_.size() / 2};
  fill_wide_histogram(words_of(feature), draws_, bins);
  return bins;
}

void CutLister::list_by_bin(const CodedFeature& feature, ClassArrays histogram, Cuts& cuts) const {
  if (feature.has_missing) {
    cuts.missing = histogram[feature.values];
    histogram.set(feature.values, {});
  }
  cuts.one_per_bin = true;
  cuts.count = feature.values;
  kernels_.sum_bins(histogram, cuts.count, cuts.left.arrays());
}

void CutLister::list_by_pairs(const CodedFeature& feature, Cuts& cuts) {
  const std::size_t count = cuts.count = draws_.size();
  if (!std::exchange(has_draw_weights_, true)) {
    for (std::size_t i = 0; i < count; ++i) draw_weights_.arrays().set(i, draws_[i].weights());
  }
  std::int32_t* codes = cuts.codes.data();
  if (feature.is_wide()) {
    for (std::size_t i = 0; i < count; ++i) codes[i] = words_of(feature)[draws_[i].row];
  } else {
    const std::uint8_t* column = codes_.feature(cuts.feature);
    for (std::size_t i = 0; i < count; ++i) codes[i] = column[draws_[i].row * codes_.row_stride];
  }
  kernels_.sum_by_key(codes, draw_weights_.arrays(), count, cuts.left.arrays());
  if (!feature.has_missing) return;
  for (std::size_t i = 0; i < count; ++i) {
    if (cuts.code(i) == feature.values) cuts.missing = cuts.missing + draw_weights_[i];
  }
}

void CutLister::list_by_sorting(const CodedFeature& feature, bool promising_only, Cuts& cuts) {
  sorted_.make_room(draws_.size());
  const std::uint8_t* coarse_codes = codes_.feature(cuts.feature);
  std::size_t taken = 0;
  for (const Draw& draw : draws_) {
    sorted_[taken] = std::uint64_t{draw.row} << 32 | draw.label_and_weight;
    taken +=
        !promising_only || coarse_.is_promising(coarse_codes[draw.row * codes_.row_stride]) ? 1 : 0;
  }
  const std::span sorted(sorted_.data(), taken);
  for (std::uint64_t& entry : sorted) {
    entry = std::uint64_t{words_of(feature)[entry >> 32]} << 32 | static_cast<std::uint32_t>(entry);
  }
  sort_values(sorted);

  const ClassArrays left = cuts.left.arrays();
  ClassWeights sum;
  std::size_t count = 0;
  std::uint32_t previous = feature.values;
  for (const std::uint64_t entry : sorted) {
    const auto code = static_cast<std::uint32_t>(entry >> 32);
    if (code == feature.values) break;
    if (promising_only && feature.coarse(code) != feature.coarse(previous)) {
      sum = coarse_.before(feature.coarse(code));
    }
    count += code != previous ? 1 : 0;
    previous = code;
    sum = sum + Draw{0, static_cast<std::uint32_t>(entry)}.weights();
    cuts.codes[count - 1] = static_cast<std::int32_t>(code);
    left.set(count - 1, sum);
  }
  cuts.count = count;
  cuts.missing = rule_.node - (promising_only ? coarse_.before(kCoarseBins) : sum);
}

void CutLister::list_levels(const CodedFeature& feature, ClassArrays histogram, Cuts& cuts) {
  const ClassArrays weights = level_weights_.arrays();
  std::int32_t* codes = cuts.codes.data();
  std::size_t count = 0;
  const auto take = [&](std::uint32_t code) {
    const ClassWeights level = histogram[code];
    histogram.set(code, {});
    codes[count] = static_cast<std::int32_t>(code);
    weights.set(count, level);
    count += level.total() > 0 ? 1 : 0;
  };
  if (!needs_every_draw(feature)) {
    for (std::uint32_t code = 0, end = feature.codes(); code < end; ++code) take(code);
  } else if (feature.is_wide()) {
    for (const Draw& draw : draws_) take(words_of(feature)[draw.row]);
  } else {
    const std::uint8_t* column = codes_.feature(cuts.feature);
    for (const Draw& draw : draws_) take(column[draw.row * codes_.row_stride]);
  }
  cuts.count = count;
  if (count > 1) rank_levels(cuts);
}

void CutLister::rank_levels(Cuts& cuts) {
  const ClassArrays weights = level_weights_.arrays();
  const ClassArrays left = cuts.left.arrays();
  // Odds keep their precision at both ends, and positive floats are in the order of their bits.
  const auto order = [&](std::uint32_t i) {
    if (shuffle_ != nullptr) return static_cast<std::uint32_t>(shuffle_->next() >> 33);
    return std::bit_cast<std::uint32_t>(static_cast<float>(weights.positive[i]) /
                                        static_cast<float>(weights.negative[i]));
  };
  // The place in the list breaks ties, so that levels with equal odds can still be parted.
  if (cuts.count <= kFewLevels) {
    for (std::uint32_t i = 0; i < cuts.count; ++i) {
      cuts.ranks[i] = static_cast<std::int32_t>((order(i) & ~(kFewLevels - 1)) | i);
    }
    kernels_.sum_by_key(cuts.ranks.data(), weights, cuts.count, left);
    return;
  }
  sorted_.make_room(cuts.count);
  const std::span sorted(sorted_.data(), cuts.count);
  for (std::uint32_t i = 0; i < cuts.count; ++i) sorted[i] = std::uint64_t{order(i)} << 32 | i;
  sort_values(sorted);
  ClassWeights sum;
  for (std::size_t rank = 0; rank < sorted.size(); ++rank) {
    const auto i = static_cast<std::uint32_t>(sorted[rank]);
    sum = sum + weights[i];
    left.set(i, sum);
    cuts.ranks[i] = static_cast<std::int32_t>(rank);
  }
}

}  // namespace rocwood
