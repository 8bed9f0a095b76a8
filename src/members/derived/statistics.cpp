// The statistics of keys. Shares are the ordered target statistics of Prokhorenkova et al. (2018).
#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "members/derived/fitting.hpp"

namespace rocwood {
namespace {

/// A key of several columns keeps only so many of its most common values, which bounds the model.
constexpr std::size_t kMostCombinedKeys = 1 << 16;

/// Each row's key, numbered. Those that are not kept share the last number, which has no key.
struct NumberedKeys {
  std::vector<std::uint64_t> keys;
  std::vector<std::uint32_t> ids;
};

NumberedKeys number_keys(const DerivedFeature& feature, const TrainingCells& cells,
                         std::span<const Draw> draws) {
  KeyIndex index(std::min<std::uint64_t>(draws.size(), count_keys(feature.key)));
  std::vector<std::uint32_t> ids(draws.size());
  for (std::size_t i = 0; i < ids.size(); ++i) {
    ids[i] = index.add(key_of(feature, cells.of_row(draws[i].row)));
  }
  std::vector<std::uint32_t> kept(index.keys().size());
  std::iota(kept.begin(), kept.end(), 0);
  if (feature.key.size() > 1 && kept.size() > kMostCombinedKeys) {
    std::vector<std::uint32_t> rows(kept.size());
    for (const std::uint32_t id : ids) ++rows[id];
    std::ranges::stable_sort(kept, std::greater(), [&](std::uint32_t id) { return rows[id]; });
    kept.resize(kMostCombinedKeys);
  }
  std::ranges::sort(kept, {}, [&](std::uint32_t id) { return index.keys()[id]; });

  NumberedKeys numbered;
  std::vector<std::uint32_t> places(index.keys().size(), kept.size());
  for (const std::uint32_t id : kept) {
    places[id] = numbered.keys.size();
    numbered.keys.push_back(index.keys()[id]);
  }
  for (std::uint32_t& id : ids) id = places[id];
  numbered.ids = std::move(ids);
  return numbered;
}

std::vector<float> fit_shares(DerivedFeature& feature, std::span<const std::uint32_t> ids,
                              const OrderedRows& bag) {
  const auto positives = std::ranges::count(bag.draws, 1U, &Draw::label);
  const double prior = static_cast<double>(positives) / static_cast<double>(ids.size());
  std::vector<std::array<std::uint32_t, 2>> seen(feature.keys.size() + 1);
  const auto share = [&](std::uint32_t id) {
    return static_cast<float>((seen[id][1] + kPriorRows * prior) /
                              (seen[id][0] + seen[id][1] + kPriorRows));
  };
  std::vector<float> own(ids.size());
  bag.for_each_unit([&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) own[i] = share(ids[i]);
    for (std::size_t i = first; i < end; ++i) ++seen[ids[i]][bag.draws[i].label()];
    seen.back() = {};
  });
  for (std::uint32_t id = 0; id < feature.keys.size(); ++id)
    feature.statistics.push_back(share(id));
  feature.otherwise = share(feature.keys.size());
  return own;
}

std::vector<float> fit_counts(DerivedFeature& feature, std::span<const std::uint32_t> ids,
                              const OrderedRows& bag) {
  std::vector<std::uint32_t> rows(feature.keys.size() + 1);
  for (const std::uint32_t id : ids) ++rows[id];
  std::vector<float> own(ids.size());
  bag.for_each_unit([&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) --rows[ids[i]];
    for (std::size_t i = first; i < end; ++i) {
      own[i] = ids[i] < feature.keys.size() ? static_cast<float>(rows[ids[i]]) : 0;
    }
    for (std::size_t i = first; i < end; ++i) ++rows[ids[i]];
  });
  feature.statistics.assign(rows.begin(), rows.end() - 1);
  return own;
}

/// A median's key is one column, so all are kept.
std::vector<float> fit_medians(DerivedFeature& feature, std::span<const std::uint32_t> ids,
                               std::span<const double> operands) {
  Medians medians(operands, ids, feature.keys.size());
  feature.statistics = std::move(medians.by_key);
  feature.otherwise = kMissingCell;
  return std::move(medians.of_others);
}

}  // namespace

TrainingCells::TrainingCells(const Table& table, const CodedTable& coded)
    : columns_(table.columns()), levels_(columns_.size()) {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (columns_[i].is_categorical()) levels_[i] = {columns_[i], coded.features()[i].levels};
  }
}

void TrainingCells::keep_sources(std::span<const Derivation> derived) {
  std::vector<Column> kept(columns_.size(), Column::numbers({}, {}));
  for (const Derivation& one : derived) {
    for (const std::uint32_t source : sources_of(one.feature())) kept[source] = columns_[source];
  }
  columns_ = std::move(kept);
}

OrderedRows order_rows(const BoosterRows& rows, std::span<const std::uint32_t> groups,
                       Random& random) {
  const std::uint64_t seed = random.next();
  std::vector<std::pair<std::uint64_t, Draw>> ranked;
  ranked.reserve(rows.draws.size());
  for (const Draw draw : rows.draws) {
    const std::uint64_t unit = groups.empty() ? draw.row : groups[draw.row];
    const std::uint64_t last = rows.stopping.empty() ? 0 : rows.stopping[draw.row];
    ranked.emplace_back(last << 63 | Random(seed + unit).next() >> 33 << 32 | unit, draw);
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
  OrderedRows ordered;
  for (std::uint32_t i = 0; i < ranked.size(); ++i) {
    ordered.draws.push_back(ranked[i].second);
    if (i + 1 == ranked.size() || ranked[i + 1].first != ranked[i].first) {
      ordered.unit_ends.push_back(i + 1);
    }
  }
  return ordered;
}

// Of an even number of values this takes the upper middle one, so that a median is some row's own.
Medians::Medians(std::span<const double> operands, std::span<const std::uint32_t> ids,
                 std::size_t keys)
    : by_key(keys, kMissingCell), of_others(ids.size()) {
  std::vector<std::uint32_t> starts(keys + 1);
  for (std::size_t i = 0; i < ids.size(); ++i)
    starts[ids[i] + 1] += std::isnan(operands[i]) ? 0 : 1;
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<double> values(starts.back());
  std::vector<std::uint32_t> ends = starts;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (!std::isnan(operands[i])) values[ends[ids[i]]++] = operands[i];
  }

  // Without one row, the median is one of the two values around the place of the others' middle.
  std::vector<std::array<double, 2>> around(keys, {kMissingCell, kMissingCell});
  for (std::size_t key = 0; key < keys; ++key) {
    const std::span own(values.data() + starts[key], values.data() + ends[key]);
    if (own.empty()) continue;
    const auto lower = own.begin() + (std::ssize(own) - 1) / 2;
    std::ranges::nth_element(own, lower);
    if (own.size() > 1) around[key] = {*lower, *std::min_element(lower + 1, own.end())};
    by_key[key] = static_cast<float>((own.size() % 2 == 1 ? *lower : around[key][1]) + 0.0);
  }
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const auto [lower, upper] = around[ids[i]];
    of_others[i] = static_cast<float>((operands[i] <= lower ? upper : lower) + 0.0);
  }
}

std::vector<double> fit_statistics(DerivedFeature& feature, const TrainingCells& cells,
                                   const OrderedRows& bag) {
  using enum DerivedFeature::Kind;
  std::vector<double> values(bag.draws.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = operand_of(feature, cells.of_row(bag.draws[i].row));
  }
  if (feature.kind == kOperand) return values;

  auto [keys, ids] = number_keys(feature, cells, bag.draws);
  feature.keys = std::move(keys);
  const std::vector<float> own = feature.kind == kShare   ? fit_shares(feature, ids, bag)
                                 : feature.kind == kCount ? fit_counts(feature, ids, bag)
                                                          : fit_medians(feature, ids, values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = combine(feature.kind, values[i], own[i]);
  }
  return values;
}

}  // namespace rocwood
