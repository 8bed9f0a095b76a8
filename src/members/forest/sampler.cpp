#include "members/forest/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/catalogue/training.hpp"
#include "members/forest/row_counter.hpp"

namespace rocwood {
namespace {

/// The share of rows that a bootstrap sample holds, so that as many stay out of bag.
constexpr double kDefaultClassShare = 0.632;

/// The most draws with replacement from a smaller class. More would only repeat its rows.
constexpr std::uint64_t kLargestOversample = 10'000'000;

std::uint64_t share_of(double share, std::uint64_t count) {
  return std::max<std::uint64_t>(1, std::llround(share * static_cast<double>(count)));
}

}  // namespace

Sampling resolve_sampling(const ForestOptions& options, bool unlabeled) {
  if (options.sampling != Sampling::kAuto) return options.sampling;
  const bool sized = options.sample_positives || options.sample_negatives;
  return unlabeled || sized ? Sampling::kPerClass : Sampling::kBootstrap;
}

std::uint64_t class_sample_size(const DrawableClasses& drawable, int label,
                                const ForestOptions& options, bool needs_oob) {
  const std::optional<Amount>& asked = label ? options.sample_positives : options.sample_negatives;
  const std::uint64_t rows = drawable.rows[label];
  std::uint64_t size = share_of(kDefaultClassShare, std::min(drawable.rows[0], drawable.rows[1]));
  if (asked) {
    const double* share = std::get_if<double>(&*asked);
    size = share != nullptr ? share_of(*share, rows) : std::get<std::int64_t>(*asked);
  }
  const auto refuse = [&](const Notice& remedy) {
    throw msg::sample_too_large(OptionName{label ? "sample-positives" : "sample-negatives"}, size,
                                label ? drawable.classes.positive : drawable.classes.negative, rows,
                                drawable.beside_holdout, remedy);
  };
  if (rows == 0 || (size > rows && !options.replace)) refuse(msg::ask_fewer());
  if (size > std::max(rows, kLargestOversample)) refuse(msg::ask_at_most(kLargestOversample));
  if (asked && size == rows && !options.replace && needs_oob) refuse(msg::none_out_of_bag());
  return size;
}

Sampler::Sampler(const TrainingRows& rows, const ForestOptions& options, Sampling sampling,
                 bool needs_oob, std::uint64_t seed)
    : rows_(rows),
      seed_(seed),
      replace_(sampling != Sampling::kPerClass || options.replace),
      strata_(sampling == Sampling::kPerClass ? 2 : 1) {
  const RowCensus census = census_of({rows_.labels, {}, rows_.held_out});
  for (const int label : {0, 1}) {
    sample_sizes_[label] = census.all.rows[label] - census.held.rows[label];
  }
  if (rows_.groups.empty()) {
    list_rows();
  } else {
    index_groups();
    list_groups();
  }
  find_heaviest_weight();
  class_rows_ = sample_sizes_;
  if (sampling == Sampling::kPerClass) {
    size_class_strata(options, needs_oob);
  } else {
    strata_[0].draws = strata_[0].units.size();
  }
}

bool Sampler::is_drawable(std::size_t row) const {
  return rows_.labels[row] != kLeftOut && (rows_.held_out.empty() || rows_.held_out[row] == 0);
}

std::span<const std::uint32_t> Sampler::rows_of(std::uint32_t group) const {
  return {rows_by_group_.data() + group_starts_[group],
          rows_by_group_.data() + group_starts_[group + 1]};
}

void Sampler::index_groups() {
  units_ = group_limit(rows_);
  group_starts_.assign(units_ + 1, 0);
  for (const std::uint32_t group : rows_.groups) ++group_starts_[group];
  std::partial_sum(group_starts_.begin(), group_starts_.end(), group_starts_.begin());
  rows_by_group_.resize(rows_.groups.size());
  for (std::uint32_t row = 0; row < rows_.groups.size(); ++row) {
    rows_by_group_[--group_starts_[rows_.groups[row]]] = row;
  }
}

// No other thread has work meanwhile, so this takes no branch on a label.
void Sampler::list_rows() {
  units_ = rows_.labels.size();
  const bool by_class = strata_.size() == 2;
  for (std::size_t label = 0; label < strata_.size(); ++label) {
    std::vector<std::uint32_t>& units = strata_[label].units;
    units.resize(1 + sample_sizes_[label] + (by_class ? 0 : sample_sizes_[1]));
    std::uint32_t* end = units.data();
    for (std::uint32_t row = 0; row < units_; ++row) {
      *end = row;
      end += is_drawable(row) && (!by_class || rows_.labels[row] == label) ? 1 : 0;
    }
    units.pop_back();
  }
}

void Sampler::list_groups() {
  std::vector<bool> listed(units_);
  for (std::uint32_t row = 0; row < rows_.labels.size(); ++row) {
    const std::uint32_t unit = rows_.groups[row];
    if (!is_drawable(row) || listed[unit]) continue;
    listed[unit] = true;
    strata_[0].units.push_back(unit);
  }
}

void Sampler::find_heaviest_weight() {
  double lightest = HUGE_VAL;
  for (std::size_t row = 0; row < rows_.weights.size(); ++row) {
    if (!is_drawable(row)) continue;
    lightest = std::min(lightest, rows_.weights[row]);
    heaviest_weight_ = std::max(heaviest_weight_, rows_.weights[row]);
  }
  if (lightest == heaviest_weight_) heaviest_weight_ = 0;
}

void Sampler::size_class_strata(const ForestOptions& options, bool needs_oob) {
  const DrawableClasses drawable = {sample_sizes_, rows_.classes, !rows_.held_out.empty()};
  for (const int label : {0, 1}) {
    strata_[label].draws = sample_sizes_[label] =
        class_sample_size(drawable, label, options, needs_oob);
  }
  if (!rows_.groups.empty()) stratify_groups();
}

// One stratum has every group with a row of the class that lies in fewer groups, and the other has
// the rest. So each tree gets both classes, and each group is left out by some trees.
void Sampler::stratify_groups() {
  const std::vector<std::uint32_t> all = std::exchange(strata_[0].units, {});
  const auto has = [&](std::uint32_t group, int label) {
    return std::ranges::any_of(rows_of(group), [&](std::uint32_t row) {
      return rows_.labels[row] == label && is_drawable(row);
    });
  };
  const auto groups_with = [&](int label) {
    return std::ranges::count_if(all, [&](std::uint32_t group) { return has(group, label); });
  };
  const int rare = groups_with(1) <= groups_with(0) ? 1 : 0;
  for (const std::uint32_t group : all)
    strata_[has(group, rare) ? rare : 1 - rare].units.push_back(group);
  std::vector<std::uint32_t>& others = strata_[1 - rare].units;
  if (others.size() == 1 && all.size() > 2) {  // any two of these groups have both classes
    strata_[rare].units.push_back(others[0]);
    others.clear();
  }

  std::array<double, 2> shares = {kDefaultClassShare, kDefaultClassShare};
  for (const int label : {0, 1}) {
    if (replace_) continue;
    shares[label] = std::max(shares[label], static_cast<double>(sample_sizes_[label]) /
                                                static_cast<double>(class_rows_[label]));
  }
  if (groups_with(1 - rare) > std::ssize(others)) shares[rare] = std::max(shares[0], shares[1]);
  for (const int label : {0, 1}) {
    const std::size_t units = strata_[label].units.size();
    const std::size_t most = shares[label] < 1 && units > 1 ? units - 1 : units;
    strata_[label].draws = std::min<std::size_t>(share_of(shares[label], units), most);
  }
}

template <class Take, class IsTaken>
void Sampler::draw_units(Random& random, bool replace, const Take& take,
                         const IsTaken& is_taken) const {
  for (const Stratum& stratum : strata_) {
    const std::uint32_t* units = stratum.units.data();
    const std::size_t count = stratum.units.size();
    const auto draw_from = [&](const auto& unit_at) {
      draw_places(
          random, count, stratum.draws, replace,
          [&](std::size_t place) { return is_taken(unit_at(place)); },
          [&](std::size_t place) { take(unit_at(place)); });
    };
    if (count == units_ && rows_.groups.empty()) {
      draw_from([](std::size_t place) { return static_cast<std::uint32_t>(place); });
    } else {
      draw_from([units](std::size_t place) { return units[place]; });
    }
  }
}

template <class Times>
std::span<Draw> Sampler::list_draws(RowBits in_bag, std::size_t most, Scratch& scratch,
                                    const Times& times) const {
  scratch.draws_.make_room(most);
  Draw* const begin = scratch.draws_.data();
  Draw* end = begin;
  const std::uint8_t* labels = rows_.labels.data();
  for (std::size_t word = 0; word < in_bag.size(); ++word) {
    for_each_row(in_bag[word], word, [&](std::uint32_t row) {
      const std::uint32_t count = times(row);
      if (count > 0) *end++ = Draw::make(row, labels[row], count);
    });
  }
  return {begin, end};
}

std::span<Draw> Sampler::draw_rows_once(Random random, Scratch& scratch, RowBits in_bag) const {
  draw_units(
      random, false, [=](std::uint32_t row) { add_row(in_bag, row); },
      [=](std::uint32_t row) { return has_row(in_bag, row); });
  const std::size_t draws = strata_[0].draws + strata_[1].draws;
  return list_draws(in_bag, draws, scratch, [](std::uint32_t /*row*/) { return 1U; });
}

std::span<Draw> Sampler::draw_rows_with_repeats(Random random, Scratch& scratch,
                                                RowBits in_bag) const {
  scratch.row_counts_.make_room(in_bag.size() * kRowsPerWord);
  std::uint8_t* counts = scratch.row_counts_.data();
  std::fill_n(counts, in_bag.size() * kRowsPerWord, 0);
  std::vector<std::uint32_t> carries;
  RowCounter counter(counts, carries);
  const auto never = [](std::uint32_t /*row*/) { return false; };
  if (units_ <= RowCounter::kRowsInCache) {
    draw_units(
        random, true, [&](std::uint32_t row) { counter.count(row); }, never);
  } else {
    draw_units(
        random, true, [&](std::uint32_t row) { counter.add(row); }, never);
  }
  counter.finish();

  for (std::size_t word = 0; word < in_bag.size(); ++word) {
    in_bag[word] = nonzero_bytes(counts + word * kRowsPerWord);
  }
  std::size_t most = 0;
  for (const Stratum& stratum : strata_) most += std::min(stratum.draws, stratum.units.size());
  const std::span draws =
      list_draws(in_bag, most, scratch, [counts](std::uint32_t row) { return counts[row]; });
  for (const std::uint32_t row : carries) {
    std::ranges::lower_bound(draws, row, {}, &Draw::row)->label_and_weight += UINT8_MAX;
  }
  return draws;
}

std::span<Draw> Sampler::draw_groups(Random random, Scratch& scratch, RowBits in_bag) const {
  scratch.unit_counts_.assign(units_, 0);
  std::uint32_t* counts = scratch.unit_counts_.data();
  std::size_t most = 0;
  const auto take = [&](std::uint32_t unit) {
    if (++counts[unit] > 1) return;
    for (const std::uint32_t row : rows_of(unit)) add_row(in_bag, row);
    most += rows_of(unit).size();
  };
  draw_units(random, true, take, [](std::uint32_t /*unit*/) { return false; });
  return list_draws(in_bag, most, scratch, [&](std::uint32_t row) {
    return is_drawable(row) ? counts[rows_.groups[row]] : 0;
  });
}

std::span<Draw> Sampler::draw_within_groups(Random random, Scratch& scratch, RowBits in_bag) const {
  std::vector<std::uint32_t>& chosen = scratch.unit_counts_;
  std::vector<std::uint32_t>& times = scratch.row_times_;
  std::array<std::vector<std::uint32_t>, 2>& pools = scratch.pools_;
  chosen.assign(units_, 0);
  times.assign(rows_.labels.size(), 0);
  for (std::vector<std::uint32_t>& pool : pools) pool.clear();
  const auto choose = [&](std::uint32_t group) {
    chosen[group] = 1;
    for (const std::uint32_t row : rows_of(group)) {
      if (is_drawable(row)) pools[rows_.labels[row]].push_back(row);
    }
  };
  draw_units(random, false, choose, [&](std::uint32_t group) { return chosen[group] != 0; });

  // A tree that lacks the groups where a class abounds would otherwise vote against that class, and
  // such are the very trees that score those groups.
  double scale = 1;
  for (const int label : {0, 1}) {
    if (replace_) continue;
    scale = std::min(scale, static_cast<double>(pools[label].size()) /
                                static_cast<double>(sample_sizes_[label]));
  }
  for (const int label : {0, 1}) {
    const std::vector<std::uint32_t>& pool = pools[label];
    const auto take = [&](std::size_t place) {
      ++times[pool[place]];
      if (has_row(in_bag, pool[place])) return;
      for (const std::uint32_t row : rows_of(rows_.groups[pool[place]])) add_row(in_bag, row);
    };
    draw_places(
        random, pool.size(), share_of(scale, sample_sizes_[label]), replace_,
        [&](std::size_t place) { return times[pool[place]] > 0; }, take);
  }
  return list_draws(in_bag, pools[0].size() + pools[1].size(), scratch,
                    [&](std::uint32_t row) { return times[row]; });
}

Bag Sampler::draw(std::uint64_t tree, Scratch& scratch, RowBits in_bag) const {
  const Random random(seed_, Purpose::kBag, tree);
  std::fill(in_bag.begin(), in_bag.end(), 0);
  if (!rows_.groups.empty()) {
    return weigh(strata_.size() == 2 ? draw_within_groups(random, scratch, in_bag)
                                     : draw_groups(random, scratch, in_bag));
  }
  return weigh(replace_ ? draw_rows_with_repeats(random, scratch, in_bag)
                        : draw_rows_once(random, scratch, in_bag));
}

Bag weigh_bag(std::span<Draw> draws, std::span<const double> weights, double heaviest,
              std::array<std::uint64_t, 2> class_rows) {
  const auto add_up = [&] {
    std::array<std::int64_t, 2> sums = {};  // of all, and of the positives
    for (const Draw& draw : draws) {
      sums[0] += draw.weight();
      sums[1] += draw.weight() * draw.label();
    }
    return sums;
  };
  std::array<std::int64_t, 2> sums = add_up();
  const std::int64_t times = sums[0];
  if (heaviest > 0 || times >= kHeaviestBag) {
    // Scale the weights to fill the room there is, leaving some to round each one up to 1.
    const auto real_weight = [&](const Draw& draw) {
      return draw.weight() * (heaviest > 0 ? weights[draw.row] / heaviest : 1);
    };
    double total = 1e-200;
    for (const Draw& draw : draws) total += real_weight(draw);
    const double scale = static_cast<double>(kHeaviestBag - 1 - draws.size()) / total;
    for (Draw& draw : draws) {
      const auto weight = static_cast<std::uint32_t>(real_weight(draw) * scale);
      draw = Draw::make(draw.row, draw.label(), std::max(weight, 1U));
    }
    sums = add_up();
  }
  return {draws,
          {static_cast<std::int32_t>(sums[0] - sums[1]), static_cast<std::int32_t>(sums[1])},
          static_cast<double>(sums[0]) / static_cast<double>(times),
          class_rows};
}

}  // namespace rocwood
