#include "members/forest/split_search.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace rocwood {
namespace {

constexpr std::uint32_t kFewValues = kByteCodes / 2;

/// A gain this close to the perfect one ends the search.
constexpr float kNearlyPerfect = 0.99999F;

/// The best subset of L random levels explains about (L - 1) / n of a node's impurity with n draws,
/// and a quarter more when draws repeat. Features compete on what they gain beyond two levels'
/// worth of that, or one with many levels would win every node.
constexpr float kChancePerLevel = 1.25F;

/// With more levels than this, a split that is no better than chance is only a last resort.
constexpr std::size_t kManyLevels = 32;

/// The split for the cut at this place. A number is split midway across the gap in the node's
/// values, or after the bin `edge`. Missing values that the node lacks go to its heavier side.
Split split_numbers(const CodedFeature& feature, const Cuts& cuts, std::size_t place,
                    ClassWeights node, std::optional<std::uint32_t> edge) {
  Split split = {.feature = cuts.feature, .gain = cuts.gains[place], .left = cuts.left[place]};
  const bool missing_left = place >= cuts.count;
  const std::uint32_t low = cuts.code(missing_left ? place - cuts.count : place);
  const std::uint32_t high = cuts.next_code(low + 1);
  const bool missing_alone = missing_left ? split.left == cuts.missing : high >= feature.values;
  if (missing_alone) {
    split.left = node - cuts.missing;
    split.last_left = feature.values - 1;
    split.missing_right = true;
    return split;
  }
  split.last_left = edge ? *edge : feature.bins.midway(low, high);
  split.missing_right =
      cuts.missing.total() > 0 ? !missing_left : 2 * split.left.total() < node.total();
  return split;
}

/// The same for a category. `is_right` has room for every code.
Split split_levels(const CodedFeature& feature, const Cuts& cuts, std::size_t place,
                   ClassWeights node, std::uint8_t* is_right) {
  Split split = {.feature = cuts.feature,
                 .gain = cuts.gains[place],
                 .left = cuts.left[place],
                 .levels = {cuts.codes.data(), cuts.count},
                 .is_right = is_right};
  const std::int32_t last_rank = cuts.ranks[place];
  // A tree sends unlisted levels left, so left must be where missing values belong.
  bool swap_sides = 2 * split.left.total() < node.total();
  for (std::size_t i = 0; feature.has_missing && i < cuts.count; ++i) {
    if (cuts.code(i) == feature.values) swap_sides = cuts.ranks[i] > last_rank;
  }
  if (swap_sides) split.left = node - split.left;
  for (std::size_t i = 0; i < cuts.count; ++i) {
    is_right[split.levels[i]] =
        static_cast<std::uint8_t>((cuts.ranks[i] > last_rank) != swap_sides);
  }
  return split;
}

/// Takes the gain from each cut whose sides lie against the direction, and gives the largest left.
float refuse_wrong_way(int direction, ClassWeights node, Cuts& cuts) {
  float best = kNoGain;
  for (std::size_t i = 0; i < cuts.total(); ++i) {
    const ClassWeights left = cuts.left[i];
    const ClassWeights right = node - left;
    const std::int64_t rise =
        std::int64_t{right.positive} * left.negative - std::int64_t{left.positive} * right.negative;
    const bool missing_alone = (i < cuts.count ? right : left) == cuts.missing;
    if (rise * direction < 0 && !missing_alone) cuts.gains[i] = kNoGain;
    best = std::max(best, cuts.gains[i]);
  }
  return best;
}

/// Whether its only cut is all that a search needs to know of it.
bool is_binary(const CodedFeature& feature, const SplitOptions& options) {
  return feature.values == 2 && !feature.categorical && !feature.has_missing &&
         feature.direction == 0 && options.splitter == Splitter::kBest;
}

/// Of the draws whose code, which is 0 or 1, is 1.
ClassWeights weights_of_ones(const ByteView& codes, std::uint32_t feature,
                             std::span<const Draw> draws) {
  const std::uint8_t* column = codes.feature(feature);
  std::uint64_t sums = 0;  // the positives' in the high half
  for (const Draw draw : draws) {
    sums += std::uint64_t{column[draw.row * codes.row_stride]} * draw.weight() << 32 * draw.label();
  }
  return {static_cast<std::int32_t>(sums), static_cast<std::int32_t>(sums >> 32)};
}

}  // namespace

SplitSearch::SplitSearch(const CodedTable& table, const SplitOptions& options)
    : table_(table),
      options_(options),
      node_codes_(table, options.max_features),
      rule_{{}, 1, options.criterion},
      codes_(table.by_column()),
      lister_(table, *options.kernels),
      cuts_{Cuts(CutLister::most_cuts(table)), Cuts(CutLister::most_cuts(table))},
      is_right_(CutLister::most_cuts(table)) {
  for (std::uint32_t feature = 0; feature < table.features().size(); ++feature) {
    if (!table.features()[feature].is_constant()) usable_.push_back(feature);
    is_binary_.push_back(is_binary(table.features()[feature], options) ? 1 : 0);
  }
  if (table.sparse() != nullptr) sparse_.emplace(table);
}

void SplitSearch::start_tree(std::span<const Draw> draws, Random random,
                             std::int32_t lightest_side) {
  if (sparse_) sparse_->start_tree(draws);
  random_ = random;
  rule_.lightest_side = lightest_side;
  order_ = usable_;
}

std::optional<Split> SplitSearch::find(OpenNode& node) {
  rule_.node = node.weights;
  perfect_ = perfect_gain(rule_);
  if (sparse_) {
    sparse_->enter(node.draws, node.weights);
  } else {
    codes_ = node_codes_.view_for(node.draws, node.copies);
  }
  lister_.enter(node.draws, rule_, codes_,
                options_.splitter == Splitter::kRandom ? &random_ : nullptr);
  next_undrawn_ = undrawn_constants_ = node.constants;
  best_ = {};

  // Small nodes draw one feature at a time, since the first often splits them perfectly.
  const bool small = node.draws.size() <= CutLister::kFewDraws;
  const std::size_t at_once = small ? 1 : Histograms::kMostFeatures;
  const float enough = small ? kNearlyPerfect * perfect_ : HUGE_VALF;
  std::size_t to_draw = options_.max_features;
  while (next_undrawn_ < order_.size() && best_.merit < enough &&
         (to_draw > 0 || !best_.convincing)) {
    const std::size_t first = next_undrawn_;
    const std::size_t count = std::clamp<std::size_t>(to_draw, 1, at_once);
    to_draw -= std::min(to_draw, count);
    draw_features(count);
    if (first == next_undrawn_) continue;
    if (sparse_) {
      try_sparse_features(first, node);
    } else if (small && is_binary_[order_[first]] != 0) {
      try_binary(first, weights_of_ones(codes_, order_[first], node.draws), node);
    } else if (small && is_plainly_constant(order_[first], node.draws)) {
      std::swap(order_[first], order_[node.constants++]);
    } else {
      try_features(first, node);
    }
  }
  if (best_.gain < 0) return std::nullopt;
  return winning_split(node.weights);
}

std::size_t SplitSearch::partition(const Split& split, std::span<const Draw> draws, Draw* to) {
  if (sparse_) return sparse_->partition(split, to);
  return rocwood::partition(table_.features()[split.feature], split, codes_, draws, to);
}

// Known constants take their turn in the draw, as they would if they were tried again.
void SplitSearch::draw_features(std::size_t count) {
  for (std::size_t i = 0; i < count && next_undrawn_ < order_.size(); ++i) {
    const std::size_t others = order_.size() - next_undrawn_;
    const std::size_t pick = random_.below(others + undrawn_constants_);
    if (pick < others) {
      std::swap(order_[next_undrawn_], order_[next_undrawn_ + pick]);
      ++next_undrawn_;
    } else {
      --undrawn_constants_;
    }
  }
}

// In a small node a feature with few values often has only one, and looking is quicker than rating.
bool SplitSearch::is_plainly_constant(std::uint32_t feature, std::span<const Draw> draws) const {
  if (table_.features()[feature].values > kFewValues) return false;
  const std::uint8_t* codes = codes_.feature(feature);
  const std::uint8_t first = codes[draws.front().row * codes_.row_stride];
  int differences = 0;
  for (const Draw& draw : draws) differences |= first ^ codes[draw.row * codes_.row_stride];
  return differences == 0;
}

void SplitSearch::try_features(std::size_t first, OpenNode& node) {
  std::array<std::uint32_t, Histograms::kMostFeatures> counted;
  std::array<std::size_t, Histograms::kMostFeatures> histogram_of;
  std::size_t count = 0;
  for (std::size_t place = first; place < next_undrawn_; ++place) {
    histogram_of[place - first] = count;
    counted[count] = order_[place];
    count += lister_.needs_histogram(table_.features()[order_[place]]) ? 1 : 0;
  }
  histograms_.fill(codes_, {counted.data(), count}, node.draws);
  for (std::size_t place = first; place < next_undrawn_; ++place) {
    const ClassArrays histogram = histograms_[histogram_of[place - first]];
    if (is_binary_[order_[place]] == 0) {
      try_feature(place, histogram, node);
      continue;
    }
    try_binary(place, histogram[1], node);
    for (const int code : {0, 1}) histogram.set(code, {});
  }
}

// One side of every cut holds only entries, so no cut gains more than the best corner of their box
// (cuts.hpp). Trying the feature must have no other effect: it has a cut, and draws no number.
bool SplitSearch::is_outdone(ClassWeights entries) const {
  if (!best_.convincing || options_.splitter == Splitter::kRandom || rule_.lightest_side > 1 ||
      entries.total() == rule_.node.total()) {
    return false;
  }
  alignas(64) std::array<std::int32_t, kWidestVector> negative = {entries.negative, 0,
                                                                  entries.negative};
  alignas(64) std::array<std::int32_t, kWidestVector> positive = {0, entries.positive,
                                                                  entries.positive};
  alignas(64) std::array<float, kWidestVector> gains;
  return options_.kernels->rate_cuts(rule_, {negative.data(), positive.data()}, 3, gains.data()) <
         best_.merit - kRoundingRoom * perfect_;
}

void SplitSearch::try_sparse_features(std::size_t first, OpenNode& node) {
  SparseNodes& nodes = *sparse_;  // NOLINT(*-unchecked-optional-access)
  for (std::size_t place = first + 1; place < next_undrawn_; ++place) nodes.prefetch(order_[place]);
  for (std::size_t place = first; place < next_undrawn_; ++place) {
    const std::uint32_t index = order_[place];
    if (!nodes.gather(index)) {
      std::swap(order_[place], order_[node.constants++]);
      continue;
    }
    if (is_outdone(nodes.gathered_weights())) continue;
    const CodedFeature& feature = table_.features()[index];
    const NodeColumn column = nodes.column(index, lister_.needs_every_draw(feature));
    lister_.read_from(column);
    if (lister_.needs_histogram(feature)) histograms_.fill(column.bytes, {&index, 1}, column.draws);
    try_feature(place, histograms_[0], node);
  }
}

void SplitSearch::try_feature(std::size_t place, ClassArrays histogram, OpenNode& node) {
  Cuts& cuts = cuts_[1 - winner_];
  cuts.feature = order_[place];
  const CodedFeature& feature = table_.features()[cuts.feature];
  const float to_beat = best_.convincing ? best_.merit : kNoGain;
  if (!lister_.list(histogram, to_beat, cuts)) return;

  Offer offer;
  if (!feature.categorical || cuts.count > 1) {
    offer.gain =
        options_.kernels->rate_cuts(rule_, cuts.left.arrays(), cuts.total(), cuts.gains.data());
  }
  if (offer.gain < 0) {
    // Levels are ranked anew in each node, so several may yet split a descendant.
    // A wide feature's list may lack the cuts that cannot beat an earlier feature's.
    const bool complete = !feature.is_wide() || to_beat < 0;
    if (feature.categorical ? cuts.count == 1 : complete) {
      std::swap(order_[place], order_[node.constants++]);
    }
    return;
  }
  if (feature.direction != 0) offer.gain = refuse_wrong_way(feature.direction, node.weights, cuts);
  if (options_.splitter == Splitter::kRandom) offer = random_offer(feature, cuts);
  if (offer.gain < 0) return;
  offer.merit = offer.gain;
  if (feature.categorical && options_.splitter == Splitter::kBest) {
    // In entropy, what chance gains does not shrink with the rarer class's share.
    const float whole = rule_.criterion == Criterion::kGini
                            ? perfect_
                            : log_series::kLnTwo * static_cast<float>(node.weights.total());
    offer.merit -= kChancePerLevel * whole * static_cast<float>(cuts.count - 2) /
                   static_cast<float>(node.draws.size());
  }
  offer.convincing = offer.merit >= 0 || cuts.count <= kManyLevels;
  if (offer.convincing == best_.convincing ? offer.merit > best_.merit : offer.convincing) {
    best_ = offer;
    winner_ = 1 - winner_;
  }
}

void SplitSearch::try_binary(std::size_t place, ClassWeights right, OpenNode& node) {
  ClassWeights left = node.weights - right;
  if (std::min(left.total(), right.total()) < rule_.lightest_side) {
    std::swap(order_[place], order_[node.constants++]);
    return;
  }
  float gain = gini_gain(node.weights, left);
  if (rule_.criterion != Criterion::kGini) {
    portable_kernels().rate_cuts(rule_, {&left.negative, &left.positive}, 1, &gain);
  }
  if (best_.convincing && gain <= best_.merit) return;
  best_ = {.gain = gain,
           .merit = gain,
           .convincing = true,
           .split = Split{order_[place], gain, left, 0, left.total() < right.total()}};
}

// Geurts, Ernst and Wehenkel (2006): a threshold uniform between the node's extreme values, or a
// random subset of its levels.
SplitSearch::Offer SplitSearch::random_offer(const CodedFeature& feature, const Cuts& cuts) {
  if (feature.categorical) {
    std::size_t place = 0;
    do place = random_.below(cuts.count);
    while (cuts.gains[place] < 0);
    return {.gain = cuts.gains[place], .place = place};
  }
  // The cut at the highest code up to `limit` that the node holds.
  const auto cut_up_to = [&](std::uint32_t limit) {
    if (cuts.one_per_bin) {
      while (limit > 0 && cuts.left[limit] == cuts.left[limit - 1]) --limit;
      return std::size_t{limit};
    }
    std::size_t place = 0;
    for (std::size_t i = 1; i < cuts.count; ++i) {
      if (limit - cuts.code(i) < limit - cuts.code(place)) place = i;
    }
    return place;
  };
  const std::uint32_t low = cuts.next_code(0);
  std::size_t place = cut_up_to(feature.values - 1);
  const std::uint32_t high = cuts.code(place);
  if (low == high) return {.gain = cuts.gains[place], .place = place};  // missing against present

  const double share = random_.uniform();
  const double value = feature.bins.centre(low) * (1 - share) + feature.bins.centre(high) * share;
  const std::uint32_t edge = std::isfinite(value) ? feature.bins.last_up_to(value, low, high)
                                                  : low + random_.below(high - low);
  place = cut_up_to(edge);
  if (cuts.total() > cuts.count && cuts.gains[place + cuts.count] > cuts.gains[place]) {
    place += cuts.count;
  }
  return {.gain = cuts.gains[place], .place = place, .edge = edge};
}

Split SplitSearch::winning_split(ClassWeights node) {
  if (best_.split) return *best_.split;
  const Cuts& cuts = cuts_[winner_];
  const CodedFeature& feature = table_.features()[cuts.feature];
  const std::size_t place = options_.splitter == Splitter::kRandom
                                ? best_.place
                                : options_.kernels->find_gain(cuts.gains.data(), best_.gain);
  return feature.categorical ? split_levels(feature, cuts, place, node, is_right_.data())
                             : split_numbers(feature, cuts, place, node, best_.edge);
}

}  // namespace rocwood
