#include "members/forest/split_search.hpp"

#include <algorithm>
#include <array>
#include <bit>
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

/// The split for the cut at this place. A number is split in the gap in the node's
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
  split.last_left = edge.value_or(low);
  split.gap = edge ? 0 : high - low - 1;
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

}  // namespace

SplitSearch::SplitSearch(const CodedTable& table, const SplitOptions& options)
    : table_(table),
      options_(options),
      node_codes_(table, options.max_features),
      rule_{{}, 1, options.criterion},
      codes_(table.by_column()),
      light_(*options.kernels),
      lister_(table, *options.kernels),
      cuts_{Cuts(CutLister::most_cuts(table)), Cuts(CutLister::most_cuts(table))},
      is_right_(CutLister::most_cuts(table)) {
  const bool may_be_plain = options.splitter == Splitter::kBest &&
                            options.criterion == Criterion::kGini && table.sparse() == nullptr;
  kinds_.resize(table.features().size(), Kind::kOther);
  for (std::uint32_t index = 0; index < table.features().size(); ++index) {
    const CodedFeature& feature = table.features()[index];
    if (feature.is_constant()) continue;
    usable_.push_back(index);
    if (may_be_plain && !feature.categorical && !feature.has_missing && !feature.is_wide() &&
        feature.direction == 0) {
      kinds_[index] = feature.values == 2 ? Kind::kBinary : Kind::kPlain;
      any_plain_ = true;
    }
  }
  if (table.sparse() != nullptr) sparse_.emplace(table);
  if (BinarySums::repays(table, std::ranges::count(kinds_, Kind::kBinary), options.max_features)) {
    binary_.emplace(kinds_.size(), *options.kernels);
  }
}

void SplitSearch::start_tree(std::span<const Draw> draws, Random random,
                             std::int32_t lightest_side) {
  if (sparse_) sparse_->start_tree(draws);
  if (binary_) binary_->start_tree();
  random_ = random;
  rule_.lightest_side = lightest_side;
  order_.reset(usable_);
}

std::optional<Split> SplitSearch::find(OpenNode& node) {
  rule_.node = node.weights;
  perfect_ = perfect_gain(rule_);
  if (sparse_) {
    sparse_->enter(node.draws, node.weights);
  } else {
    codes_ = node_codes_.view_for(node.draws, node.copies);
  }
  has_ones_ = binary_ &&
              binary_->enter(node.level, node.draws, node.weights, node_codes_.by_row(node.copies));
  lister_.enter(node.draws, rule_, codes_,
                options_.splitter == Splitter::kRandom ? &random_ : nullptr);
  order_.enter(node.constants, options_.max_features);
  best_ = {};

  // Small nodes draw one feature at a time, since the first often splits them perfectly.
  const bool small = node.draws.size() <= CutLister::kFewDraws;
  const float enough = small ? kNearlyPerfect * perfect_ : HUGE_VALF;
  const bool light = any_plain_ && light_.enter(node.draws, rule_, codes_);
  while (order_.has_more() && best_.merit < enough && (order_.is_due() || !best_.convincing)) {
    std::size_t first = order_.drawn();
    if (light) {
      if (!try_plain_run(enough)) continue;
      first = order_.drawn() - 1;
    } else if (!order_.draw(small ? 1 : Histograms::kMostFeatures, random_)) {
      continue;
    }
    if (sparse_) {
      try_sparse_features(first);
    } else if (small && is_plainly_constant(order_[first], node.draws)) {
      order_.mark_constant(first);
    } else {
      try_features(first, node.draws);
    }
  }
  std::optional<Split> split = winning_split();
  node.constants = order_.leave();
  return split;
}

std::size_t SplitSearch::partition(const Split& split, std::span<const Draw> draws, Draw* to) {
  if (sparse_) return sparse_->partition(split, to);
  const std::size_t lefts = rocwood::partition(table_.features()[split.feature], split, codes_,
                                               draws, to, *options_.kernels);
  if (binary_) binary_->divide({to, lefts}, {to + lefts, draws.size() - lefts});
  return lefts;
}

// Whether a feature is constant, or wins, is a matter of chance. So this takes no branch on either,
// and the work on one feature can begin before that on the last has ended.
bool SplitSearch::try_plain_run(float enough) {
  // Gains are in the order of their bits. Of equals, the one at the first place is the largest.
  std::int64_t best = -1;
  const auto gain_of_best = [&] {
    return std::bit_cast<float>(static_cast<std::int32_t>(best >> 32));
  };
  bool met_other = false;
  do {
    const auto place = static_cast<std::uint32_t>(order_.drawn());
    if (!order_.draw_one(random_)) continue;
    const std::uint32_t feature = order_[place];
    met_other = kinds_[feature] == Kind::kOther;
    if (met_other) break;
    const float gain = is_summed(feature)
                           ? rate_one_cut(rule_, zeros_of(feature))
                           : light_.rate(feature, kinds_[feature] == Kind::kBinary, place);
    order_.mark_constant(place, gain < 0);
    best = std::max(best, std::int64_t{std::bit_cast<std::int32_t>(gain)} << 32 | ~place);
    if (gain >= enough) break;
  } while (order_.has_more() && (order_.is_due() || (best < 0 && !best_.convincing)));
  if (best >= 0 && gain_of_best() > best_.merit) {
    best_ = {gain_of_best(), gain_of_best(), true, Source::kLight,
             ~static_cast<std::uint32_t>(best)};
  }
  return met_other;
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

void SplitSearch::try_features(std::size_t first, std::span<const Draw> draws) {
  std::array<std::uint32_t, Histograms::kMostFeatures> counted;
  std::array<std::size_t, Histograms::kMostFeatures> histogram_of;
  std::size_t count = 0;
  for (std::size_t place = first; place < order_.drawn(); ++place) {
    histogram_of[place - first] = count;
    counted[count] = order_[place];
    count += lister_.needs_histogram(table_.features()[order_[place]]) && !is_summed(order_[place])
                 ? 1
                 : 0;
  }
  histograms_.fill(codes_, {counted.data(), count}, draws);
  for (std::size_t place = first; place < order_.drawn(); ++place) {
    const ClassArrays histogram = histograms_[histogram_of[place - first]];
    const Kind kind = kinds_[order_[place]];
    if (is_summed(order_[place])) {
      try_binary(place, zeros_of(order_[place]));
    } else if (kind == Kind::kOther || lister_.prefers_pairs(table_.features()[order_[place]])) {
      try_feature(place, histogram);
    } else if (kind == Kind::kBinary) {
      try_binary(place, histogram[0]);
      for (const int code : {0, 1}) histogram.set(code, {});
    } else {
      try_bins(place, histogram);
    }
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

void SplitSearch::try_sparse_features(std::size_t first) {
  SparseNodes& nodes = *sparse_;  // NOLINT(*-unchecked-optional-access)
  for (std::size_t place = first + 1; place < order_.drawn(); ++place)
    nodes.prefetch(order_[place]);
  for (std::size_t place = first; place < order_.drawn(); ++place) {
    const std::uint32_t index = order_[place];
    if (!nodes.gather(index)) {
      order_.mark_constant(place);
      continue;
    }
    if (is_outdone(nodes.gathered_weights())) continue;
    const CodedFeature& feature = table_.features()[index];
    const NodeColumn column = nodes.column(index, lister_.needs_every_draw(feature));
    lister_.read_from(column);
    if (lister_.needs_histogram(feature)) histograms_.fill(column.bytes, {&index, 1}, column.draws);
    try_feature(place, histograms_[0]);
  }
}

void SplitSearch::try_feature(std::size_t place, ClassArrays histogram) {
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
      order_.mark_constant(place);
    }
    return;
  }
  if (feature.direction != 0) offer.gain = refuse_wrong_way(feature.direction, rule_.node, cuts);
  if (options_.splitter == Splitter::kRandom) offer = random_offer(feature, cuts);
  if (offer.gain < 0) return;
  offer.merit = offer.gain;
  if (feature.categorical && options_.splitter == Splitter::kBest) {
    // In entropy, what chance gains does not shrink with the rarer class's share.
    const float whole = rule_.criterion == Criterion::kGini
                            ? perfect_
                            : log_series::kLnTwo * static_cast<float>(rule_.node.total());
    offer.merit -= kChancePerLevel * whole * static_cast<float>(cuts.count - 2) /
                   static_cast<float>(lister_.node_draws());
  }
  offer.convincing = offer.merit >= 0 || cuts.count <= kManyLevels;
  if (offer.convincing == best_.convincing ? offer.merit > best_.merit : offer.convincing) {
    best_ = offer;
    winner_ = 1 - winner_;
  }
}

void SplitSearch::try_binary(std::size_t place, ClassWeights left) {
  const float gain = rate_one_cut(rule_, left);
  order_.mark_constant(place, gain < 0);
  if (gain >= 0 && gain > best_.merit) best_ = {gain, gain, true, Source::kBinary, place, {}, left};
}

void SplitSearch::try_bins(std::size_t place, ClassArrays histogram) {
  Cuts& cuts = cuts_[1 - winner_];
  cuts.feature = order_[place];
  cuts.count = table_.features()[cuts.feature].values;
  cuts.one_per_bin = true;
  cuts.missing = {};
  const float gain = options_.kernels->rate_bins(rule_, histogram, cuts.count, cuts.left.arrays(),
                                                 cuts.gains.data());
  order_.mark_constant(place, gain < 0);
  if (gain < 0 || gain <= best_.merit) return;
  best_ = {gain, gain, true};
  winner_ = 1 - winner_;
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

std::optional<Split> SplitSearch::winning_split() {
  if (best_.gain < 0) return std::nullopt;
  const ClassWeights node = rule_.node;
  if (best_.source != Source::kCuts) {
    const std::uint32_t index = order_[best_.place];
    const auto [left, low, high] =
        best_.source == Source::kBinary
            ? PlainCut{best_.left, 0, 1}
            : light_.best_cut(index, kinds_[index] == Kind::kBinary, best_.place, best_.gain,
                              !lister_.prefers_pairs(table_.features()[index]));
    return Split{index, best_.gain, left, low, high - low - 1, 2 * left.total() < node.total()};
  }
  const Cuts& cuts = cuts_[winner_];
  const CodedFeature& feature = table_.features()[cuts.feature];
  const std::size_t place = options_.splitter == Splitter::kRandom
                                ? best_.place
                                : options_.kernels->find_gain(cuts.gains.data(), best_.gain);
  return feature.categorical ? split_levels(feature, cuts, place, node, is_right_.data())
                             : split_numbers(feature, cuts, place, node, best_.edge);
}

}  // namespace rocwood
