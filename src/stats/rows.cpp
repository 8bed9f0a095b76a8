#include "stats/rows.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "base/catalogue/figures.hpp"

namespace rocwood {
namespace {

std::size_t unit_of(const RowFacts& rows, std::size_t row) {
  return rows.groups.empty() ? row : rows.groups[row];
}

/// Per unit: bit 0 if it has a negative row, and bit 1 if it has a positive one.
std::vector<std::uint8_t> classes_by_unit(const RowFacts& rows,
                                          std::span<const std::uint8_t> mask = {}) {
  std::vector<std::uint8_t> classes(rows.groups.empty() ? rows.labels.size() : group_limit(rows));
  for (std::size_t row = 0; row < rows.labels.size(); ++row) {
    if (rows.labels[row] == kLeftOut || (!mask.empty() && mask[row] == 0)) continue;
    classes[unit_of(rows, row)] |= 1U << rows.labels[row];
  }
  return classes;
}

}  // namespace

std::size_t group_limit(const RowFacts& rows) {
  if (rows.groups.empty()) return 0;
  return std::size_t{*std::max_element(rows.groups.begin(), rows.groups.end())} + 1;
}

std::vector<bool> segments_present(const RowFacts& rows) {
  std::vector<bool> present(rows.segment_names.size());
  for (std::size_t row = 0; row < rows.segments.size(); ++row) {
    if (rows.labels[row] != kLeftOut) present[rows.segments[row]] = true;
  }
  return present;
}

std::size_t count_segments(const RowFacts& rows) {
  const std::vector<bool> present = segments_present(rows);
  return std::count(present.begin(), present.end(), true);
}

RowCounts count_rows(const RowFacts& rows, std::span<const std::uint8_t> mask) {
  RowCounts counts;
  for (std::size_t row = 0; row < rows.labels.size(); ++row) {
    const std::uint8_t label = mask.empty() || mask[row] != 0 ? rows.labels[row] : kLeftOut;
    counts.rows[0] += label == 0 ? 1 : 0;
    counts.rows[1] += label == 1 ? 1 : 0;
  }
  if (rows.groups.empty()) return {counts.rows, counts.rows, counts.rows[0] + counts.rows[1]};
  for (const std::uint8_t classes : classes_by_unit(rows, mask)) {
    counts.units[0] += classes & 1U;
    counts.units[1] += classes >> 1U;
    counts.all_units += classes != 0 ? 1 : 0;
  }
  return counts;
}

RowCensus census_of(const RowFacts& rows) {
  return {rows.labels.size(), count_rows(rows),
          rows.held_out.empty() ? RowCounts{} : count_rows(rows, rows.held_out),
          rows.has_own_groups(), rows.block_size};
}

std::uint64_t holdout_size(double share, std::uint64_t units) {
  if (units < 2) return 0;
  return std::clamp<std::uint64_t>(std::llround(share * static_cast<double>(units)), 1, units - 1);
}

void require_both_held(const RowCensus& census) {
  for (const int label : {0, 1}) {
    if (census.held.rows[label] > 0) continue;
    throw msg::holdout_lacks_class(class_name(label), census.all.units[label], census.grouped);
  }
}

std::vector<std::uint32_t> dense_groups(std::span<const std::uint32_t> groups) {
  std::unordered_map<std::uint32_t, std::uint32_t> ids;
  std::vector<std::uint32_t> dense;
  dense.reserve(groups.size());
  for (const std::uint32_t group : groups) {
    dense.push_back(ids.try_emplace(group, static_cast<std::uint32_t>(ids.size())).first->second);
  }
  return dense;
}

JoinedGroups::JoinedGroups(std::size_t count) : parents_(count) {
  std::iota(parents_.begin(), parents_.end(), 0);
}

std::uint32_t JoinedGroups::root(std::uint32_t group) {
  while (parents_[group] != group) group = parents_[group] = parents_[parents_[group]];
  return group;
}

std::vector<std::uint32_t> JoinedGroups::renumber(std::vector<std::uint32_t> groups) {
  for (std::uint32_t& group : groups) group = root(group);
  return dense_groups(groups);
}

std::vector<std::uint8_t> deal_folds(const RowFacts& rows, std::size_t count, Random random) {
  std::vector<std::uint8_t> dealt(rows.labels.size());
  for (std::size_t row = 0; row < dealt.size(); ++row) {
    const bool held_out = !rows.held_out.empty() && rows.held_out[row] != 0;
    dealt[row] = rows.labels[row] != kLeftOut && !held_out ? 1 : 0;
  }
  const std::vector<std::uint8_t> classes = classes_by_unit(rows, dealt);
  std::vector<std::uint32_t> order;
  for (std::uint32_t unit = 0; unit < classes.size(); ++unit) {
    if (classes[unit] != 0) order.push_back(unit);
  }
  random.shuffle(std::span(order));

  // Units of both classes come between the others, so that each class is dealt in one run.
  std::vector<std::uint8_t> unit_folds(classes.size());
  std::size_t turn = 0;
  for (const int kind : {0b01, 0b11, 0b10}) {
    for (const std::uint32_t unit : order) {
      if (classes[unit] == kind) unit_folds[unit] = turn++ % count;
    }
  }
  std::vector<std::uint8_t> folds(dealt.size());
  for (std::size_t row = 0; row < folds.size(); ++row) {
    folds[row] = dealt[row] != 0 ? unit_folds[unit_of(rows, row)] : kNoFold;
  }
  return folds;
}

std::vector<std::uint8_t> choose_held_out(const RowFacts& rows, double share, std::uint64_t seed) {
  // The strata are the units with only negatives, with only positives, and with both.
  const std::vector<std::uint8_t> classes = classes_by_unit(rows);
  std::array<std::vector<std::uint32_t>, 3> strata;
  for (std::uint32_t unit = 0; unit < classes.size(); ++unit) {
    if (classes[unit] != 0) strata[classes[unit] - 1].push_back(unit);
  }

  Random random(seed, Purpose::kHoldout);
  std::vector<std::uint8_t> unit_is_held(classes.size());
  for (std::vector<std::uint32_t>& units : strata) {
    const std::size_t count = holdout_size(share, units.size());
    random.choose(std::span(units), count);
    for (std::size_t i = 0; i < count; ++i) unit_is_held[units[i]] = 1;
  }

  std::vector<std::uint8_t> held_out(rows.labels.size());
  for (std::size_t row = 0; row < held_out.size(); ++row) {
    held_out[row] = rows.labels[row] == kLeftOut ? 0 : unit_is_held[unit_of(rows, row)];
  }
  require_both_held(census_of({rows.labels, rows.groups, held_out}));
  return held_out;
}

}  // namespace rocwood
