#include "model/baseline.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "base/sort.hpp"
#include "data/coded_table.hpp"
#include "data/sparse_columns.hpp"
#include "model/bytes.hpp"

namespace rocwood {
namespace {

/// Sorting more would place sixteen bins no better.
constexpr std::size_t kRowsForCuts = 1024;
constexpr std::size_t kFewestRowsPerBin = 20;
constexpr std::size_t kMostCorrelated = 40;

/// A number is *rare* if it is 0 or missing in all but one of so many rows.
constexpr std::size_t kRowsPerRareValue = 20;
/// Of a text's words, no count of new rows could tell a change in most, and each costs time and
/// memory. So only the commonest of the rare features are kept.
constexpr std::size_t kMostRareFeatures = 1000;

/// The rows that the shares are counted in. Those of a group lie together.
struct BaselineSample {
  std::vector<std::uint32_t> rows;
  std::vector<double> weights;          // by place in `rows`, adding up to 1
  std::vector<std::uint32_t> groups;    // the same, or none
  std::vector<std::uint8_t> sets_cuts;  // the same: 1 if it does, in a column without gaps
  std::uint64_t all_units = 0;          // of the weights
};

/// Shares are added up in fixed point, so that a sparse column's fill can have the rest.
constexpr double kShareUnits = 0x1p56;

std::uint64_t units_of(double share) { return static_cast<std::int64_t>(share * kShareUnits); }

/// At most `most` of the items, chosen as for bins so that no period in their order can hide any.
template <class T>
std::vector<T> thinned(const std::vector<T>& items, std::size_t most) {
  if (items.size() <= most) return items;
  Random random(0, Purpose::kBins);
  std::vector<T> some(most);
  for (std::size_t i = 0; i < most; ++i) {
    some[i] = items[i * items.size() / most + random.below(items.size() / most)];
  }
  return some;
}

BaselineSample sample_for_baseline(const LabelledRows& all, std::optional<double> prevalence) {
  BaselineSample sample;
  if (all.groups.empty()) {
    sample.rows = rows_for_bins(all.labels.size(), kByteCodes, {});
  } else {  // thinned groups would hide how alike their rows are
    sample.rows.resize(all.labels.size());
    std::iota(sample.rows.begin(), sample.rows.end(), 0);
    std::ranges::stable_sort(sample.rows, {}, [&](std::uint32_t row) { return all.groups[row]; });
  }
  std::erase_if(sample.rows, [&](std::uint32_t row) { return all.labels[row] == kLeftOut; });
  std::array<double, 2> totals = {};
  for (const std::uint32_t row : sample.rows) {
    sample.weights.push_back(all.sampling_weights.empty() ? 1 : all.sampling_weights[row]);
    totals[all.labels[row]] += sample.weights.back();
    if (!all.groups.empty()) sample.groups.push_back(all.groups[row]);
  }
  const bool reweigh = prevalence && totals[0] > 0 && totals[1] > 0;
  for (std::size_t i = 0; i < sample.rows.size(); ++i) {
    const int label = all.labels[sample.rows[i]];
    sample.weights[i] *= reweigh ? (label == 1 ? *prevalence : 1 - *prevalence) / totals[label]
                                 : 1 / (totals[0] + totals[1]);
    sample.all_units += units_of(sample.weights[i]);
  }
  std::vector<std::uint32_t> places(sample.rows.size());
  std::iota(places.begin(), places.end(), 0);
  sample.sets_cuts.resize(places.size());
  for (const std::uint32_t place : thinned(places, kRowsForCuts)) sample.sets_cuts[place] = 1;
  return sample;
}

/// A float takes five bytes of the file where a double takes nine.
double shortened(double value) { return static_cast<float>(value); }

double finite(double value) {
  return std::clamp(value, std::numeric_limits<double>::lowest(),
                    std::numeric_limits<double>::max());
}

/// For these cells, and so many more that hold the fill.
void cut_numbers(std::vector<double> cells, double fill, std::size_t fills,
                 FeatureBaseline& baseline) {
  std::erase_if(cells, [](double cell) { return std::isnan(cell); });
  cells = thinned(cells, kRowsForCuts);
  if (cells.empty() && fills == 0) cells = {baseline.low};
  std::ranges::transform(cells, cells.begin(), finite);
  sort_values(cells);
  const std::size_t most =
      std::clamp<std::size_t>((cells.size() + fills) / kFewestRowsPerBin, 2, kBaselineBins);
  const Bins bins = make_bins(std::move(cells), finite(fill), fills, most);
  for (std::uint32_t bin = 0; bin < bins.count(); ++bin) {
    baseline.typical.push_back(bins.centre(bin));
    if (bin + 1 < bins.count()) baseline.cuts.push_back(bins.edge(bin));
  }
}

/// Gives the commonest levels a bin each. New rows have unseen levels about as often as these have
/// a level that no other row, or group, has (Good 1953).
void cut_levels(std::span<const double> cells, const BaselineSample& sample, std::size_t levels,
                FeatureBaseline& baseline) {
  struct Level {
    std::uint32_t place = 0;
    std::uint32_t units = 0;
    std::size_t last_unit = SIZE_MAX;
    double share = 0;
  };
  std::vector<Level> all(levels);
  double present = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (std::isnan(cells[i])) continue;
    const auto place = static_cast<std::uint32_t>(cells[i]);
    const std::size_t unit = sample.groups.empty() ? i : sample.groups[i];
    Level& level = all[place];
    level = {place, level.units + (level.last_unit != unit ? 1 : 0), unit,
             level.share + sample.weights[i]};
    present += sample.weights[i];
  }
  for (const Level& level : all) baseline.novel += level.units == 1 ? level.share / present : 0;
  std::ranges::stable_sort(all, std::greater(), &Level::units);
  std::size_t own = 0;
  for (; own < std::min(levels, kBaselineBins - 1) && all[own].units > 1; ++own) {
    baseline.cuts.push_back(all[own].place);
  }
  std::ranges::sort(baseline.cuts);
  baseline.typical = baseline.cuts;
  baseline.typical.push_back(static_cast<double>(own < levels ? all[own].place : levels));
}

/// The variance of the shares between groups, over what independent rows would give. A number's
/// shares are cumulative, as a shift shows in those.
double design_effect_of(std::span<const std::uint32_t> bins, std::span<const std::uint32_t> groups,
                        bool cumulative) {
  using Counts = std::array<double, kBaselineBins + 1>;
  const auto count = [&](std::size_t from, std::size_t to) {
    Counts counts = {};
    for (std::size_t i = from; i < to; ++i) ++counts[bins[i]];
    if (cumulative) std::partial_sum(counts.begin(), counts.end(), counts.begin());
    return counts;
  };
  const Counts all = count(0, bins.size());
  const auto rows = static_cast<double>(bins.size());
  double between_groups = 0;
  for (std::size_t from = 0, to = 0; from < bins.size(); from = to) {
    while (to < bins.size() && groups[to] == groups[from]) ++to;
    const Counts own = count(from, to);
    for (std::size_t bin = 0; bin < own.size(); ++bin) {
      const double gap = own[bin] - all[bin] * static_cast<double>(to - from) / rows;
      between_groups += gap * gap;
    }
  }
  double independent = 0;
  for (const double each : all) independent += each * (1 - each / rows);
  return independent > 0 ? std::max(between_groups / independent, 1.0) : 1;
}

/// These two set the cuts, and give each bin's share in fixed point. `column` has the sample's
/// rows.
std::vector<std::uint64_t> count_cells(const Column& column, const Feature& feature,
                                       const BaselineSample& sample, FeatureBaseline& baseline) {
  const std::vector<double> cells = cells_of(column, feature);
  if (feature.categorical) {
    cut_levels(cells, sample, feature.levels.size(), baseline);
  } else {
    cut_numbers(cells, 0, 0, baseline);
  }
  const std::vector<std::uint32_t> bins = bins_of(cells, baseline, feature.categorical);
  std::vector<std::uint64_t> units(baseline.bins() + 1);
  for (std::size_t i = 0; i < bins.size(); ++i) units[bins[i]] += units_of(sample.weights[i]);
  if (!sample.groups.empty()) {
    baseline.design_effect = shortened(design_effect_of(bins, sample.groups, !feature.categorical));
  }
  return units;
}

/// For a sparse column without gaps, in a sample without groups.
std::vector<std::uint64_t> count_entries(const Column& column, const BaselineSample& sample,
                                         FeatureBaseline& baseline) {
  std::vector<double> cells;
  for_each_entry(column, [&](std::uint32_t place, double value) {
    if (sample.sets_cuts[place] != 0) cells.push_back(value);
  });
  const std::size_t fills = std::min(column.rows(), kRowsForCuts) - cells.size();
  cut_numbers(std::move(cells), column.fill(), fills, baseline);
  const auto bin_of = [&](double value) {
    return std::ranges::lower_bound(baseline.cuts, value) - baseline.cuts.begin();
  };
  std::vector<std::uint64_t> units(baseline.bins() + 1);
  std::uint64_t rest = sample.all_units;
  for_each_entry(column, [&](std::uint32_t place, double value) {
    units[bin_of(value)] += units_of(sample.weights[place]);
    rest -= units_of(sample.weights[place]);
  });
  units[bin_of(column.fill())] += rest;
  return units;
}

bool is_sparse_without_gaps(const Column& column) {
  bool has_gap = std::isnan(column.fill());
  for_each_entry(column,
                 [&](std::uint32_t /*row*/, double value) { has_gap |= std::isnan(value); });
  return column.is_sparse() && !has_gap;
}

FeatureBaseline describe_feature(const Column& column, const Feature& feature, NumberRange range,
                                 const BaselineSample& sample) {
  const bool all_in_order = sample.rows.size() == column.rows() && sample.groups.empty();
  const Column sampled = all_in_order ? column : column.select(sample.rows);
  FeatureBaseline baseline = {.low = range.low, .high = range.high};
  std::vector<double>& shares = baseline.shares;
  for (const std::uint64_t units : is_sparse_without_gaps(sampled) && sample.groups.empty()
                                       ? count_entries(sampled, sample, baseline)
                                       : count_cells(sampled, feature, sample, baseline)) {
    shares.push_back(shortened(static_cast<double>(units) / kShareUnits));
  }
  if (!feature.categorical) {  // the next of n values is the least or the most with this chance
    const double present = static_cast<double>(column.rows()) * (1 - shares.back());
    baseline.novel = 2 / (present / baseline.design_effect + 1);
  }
  baseline.novel = shortened(std::min(baseline.novel, 1.0));
  return baseline;
}

bool is_missing_cell(const Column& column, std::size_t row) {
  return column.is_categorical() ? column.indexes()[row] < 0 : std::isnan(column.number(row));
}

/// How many cells are neither 0 nor missing, counted no further than `most`.
std::size_t count_values(const Column& column, std::size_t most) {
  const auto is_value = [](double cell) { return cell != 0 && !std::isnan(cell); };
  const Column cells = column.is_sparse() ? column.stored_values() : column;
  std::size_t count = is_value(column.fill()) ? column.rows() - cells.rows() : 0;
  for (std::size_t i = 0; i < cells.rows() && count < most; ++i) {
    count += is_value(cells.number(i)) ? 1 : 0;
  }
  return std::min(count, most);
}

/// The features that get a baseline, ascending.
std::vector<std::size_t> features_to_watch(const Table& table, const Schema& schema, Job& job) {
  std::vector<std::size_t> watched;
  for (std::size_t i = 0; i < schema.features.size(); ++i) {
    if (schema.features[i].used) watched.push_back(i);
  }
  if (watched.size() <= kMostRareFeatures) return watched;
  const std::size_t many = table.rows() / kRowsPerRareValue + 1;
  std::vector<std::size_t> counts(schema.features.size());
  job.parallel_for(watched.size(), [&](std::size_t place, std::size_t /*worker*/) {
    const Column& column = table.columns()[watched[place]];
    counts[watched[place]] = column.is_categorical() ? many : count_values(column, many);
  });
  const auto kept = std::ranges::count(counts, many) + std::ptrdiff_t{kMostRareFeatures};
  if (kept >= std::ssize(watched)) return watched;
  std::nth_element(watched.begin(), watched.begin() + kept, watched.end(), [&](auto a, auto b) {
    return std::pair(counts[b], a) < std::pair(counts[a], b);
  });
  watched.resize(kept);
  std::ranges::sort(watched);
  return watched;
}

double empty_share_of(const Table& table, std::span<const std::size_t> watched,
                      const BaselineSample& sample) {
  double share = 0;
  for (std::size_t i = 0; i < sample.rows.size(); ++i) {
    const auto is_missing = [&](std::size_t feature) {
      return is_missing_cell(table.columns()[feature], sample.rows[i]);
    };
    share += std::ranges::all_of(watched, is_missing) ? sample.weights[i] : 0;
  }
  return shortened(share);
}

void correlate(const Table& table, const Schema& schema, const BaselineSample& sample,
               Baseline& baseline) {
  const std::vector<std::uint32_t> rows = thinned(sample.rows, kCorrelatedRows);
  std::vector<std::vector<std::int16_t>> ranks;
  for (std::size_t i = 0; i < schema.features.size() && ranks.size() < kMostCorrelated; ++i) {
    const Feature& feature = schema.features[i];
    if (!baseline.features[i].is_known() || feature.categorical) continue;
    baseline.correlated.push_back(i);
    ranks.push_back(
        ranks_of(cells_of(table.columns()[i].select(rows), feature), baseline.features[i]));
  }
  baseline.correlations = rank_correlations(ranks);
}

}  // namespace

std::vector<double> cells_of(const Column& column, const Feature& feature) {
  std::vector<double> cells(column.rows());
  if (column.is_sparse()) {
    std::ranges::fill(cells, column.fill());
    for_each_entry(column, [&](std::uint32_t row, double value) { cells[row] = value; });
    return cells;
  }
  if (!feature.categorical) {
    for (std::size_t row = 0; row < cells.size(); ++row) cells[row] = column.number(row);
    return cells;
  }
  std::vector<std::uint32_t> codes(cells.size());
  LevelCoder(column, feature.levels).code(column, 0, codes);
  std::ranges::transform(codes, cells.begin(), [&](std::uint32_t code) {
    if (code == kMissingCode) return std::numeric_limits<double>::quiet_NaN();
    return static_cast<double>(std::min<std::size_t>(code, feature.levels.size()));
  });
  return cells;
}

std::vector<std::uint32_t> bins_of(std::span<const double> cells, const FeatureBaseline& baseline,
                                   bool categorical) {
  const std::vector<double>& cuts = baseline.cuts;
  std::vector<std::uint32_t> bins(cells.size());
  if (cells.empty()) return bins;
  NumberCoder(cuts).code(Column::view({}, cells.data(), cells.size()), 0, bins);
  const auto rest = static_cast<std::uint32_t>(cuts.size());
  for (std::size_t i = 0; i < bins.size(); ++i) {
    const bool is_other_level = categorical && bins[i] < rest && cuts[bins[i]] != cells[i];
    bins[i] = is_other_level ? rest : std::min(bins[i], rest + 1);
  }
  return bins;
}

std::vector<std::int16_t> ranks_of(std::span<const double> cells, const FeatureBaseline& baseline) {
  std::array<std::int16_t, kBaselineBins + 1> by_bin = {};
  const double present = 1 - baseline.shares.back();
  double below = 0;
  for (std::size_t bin = 0; bin < baseline.bins() && present > 0; ++bin) {
    const double middle = std::min((below + baseline.shares[bin] / 2) / present, 1.0);
    by_bin[bin] = static_cast<std::int16_t>(std::lround(200 * middle - 100));
    below += baseline.shares[bin];
  }
  std::vector<std::int16_t> ranks;
  ranks.reserve(cells.size());
  for (const std::uint32_t bin : bins_of(cells, baseline, false)) ranks.push_back(by_bin[bin]);
  return ranks;
}

std::vector<std::int64_t> rank_correlations(std::span<const std::vector<std::int16_t>> ranks) {
  std::vector<double> sums;
  for (const auto& list : ranks) sums.push_back(std::accumulate(list.begin(), list.end(), 0));
  const auto covariance = [&](std::size_t i, std::size_t j) {
    const int products = std::inner_product(ranks[i].begin(), ranks[i].end(), ranks[j].begin(), 0);
    return products * static_cast<double>(ranks[i].size()) - sums[i] * sums[j];
  };
  std::vector<double> deviations;
  std::vector<std::int64_t> correlations;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    deviations.push_back(std::sqrt(covariance(i, i)));
    for (std::size_t j = 0; j < i; ++j) {
      const double scale = deviations[i] * deviations[j];
      correlations.push_back(scale > 0 ? std::lround(100 * covariance(i, j) / scale) : 0);
    }
  }
  return correlations;
}

Baseline make_baseline(const Dataset& data, const LabelledRows& rows, const Schema& schema,
                       std::optional<double> prevalence, Job& job) {
  Fingerprint fingerprint = fingerprint_of(data, job);
  const BaselineSample sample = sample_for_baseline(rows, prevalence);
  Baseline baseline = {.digest = std::move(fingerprint.digest)};
  if (sample.rows.empty()) return baseline;
  baseline.features.resize(schema.features.size());
  const std::vector<std::size_t> watched = features_to_watch(data.features, schema, job);
  job.parallel_for(watched.size(), [&](std::size_t place, std::size_t /*worker*/) {
    job.check();
    const std::size_t i = watched[place];
    baseline.features[i] = describe_feature(data.features.columns()[i], schema.features[i],
                                            fingerprint.ranges[i], sample);
  });
  const std::vector<double>& weights = sample.weights;
  baseline.rows =
      std::round(1 / std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0));
  baseline.empty_share = empty_share_of(data.features, watched, sample);
  correlate(data.features, schema, sample, baseline);
  return baseline;
}

void require_sound(const Baseline& baseline, const Schema& schema) {
  const auto require = [](bool sound) { require_sound(sound, "its baseline is not valid"); };
  const auto is_part = [](double share) { return share >= 0 && share <= 1; };
  const std::vector<FeatureBaseline>& features = baseline.features;
  require(features.empty() || (features.size() == schema.features.size() && baseline.rows >= 1));
  for (std::size_t i = 0; i < features.size(); ++i) {
    const FeatureBaseline& each = features[i];
    const Feature& feature = schema.features[i];
    require(each.is_known() ? feature.used : !feature.used || !feature.categorical);
    if (!each.is_known()) continue;
    require(each.bins() <= kBaselineBins && each.typical.size() == each.bins() &&
            each.shares.size() == each.bins() + 1 && std::ranges::all_of(each.shares, is_part) &&
            std::ranges::adjacent_find(each.cuts, std::greater_equal()) == each.cuts.end() &&
            is_part(each.novel) && each.design_effect >= 1);
    if (!schema.features[i].categorical) continue;
    const auto levels = static_cast<double>(schema.features[i].levels.size());
    for (const double cut : each.cuts) require(cut >= 0 && cut < levels);
    for (const double level : each.typical) require(level >= 0 && level <= levels);
  }
  const std::size_t count = baseline.correlated.size();
  require(count <= kMostCorrelated && baseline.correlations.size() == count * (count - 1) / 2);
  for (const std::uint64_t i : baseline.correlated) {
    require(i < features.size() && features[i].is_known() && !schema.features[i].categorical);
  }
}

}  // namespace rocwood
