// Describes the training rows, from their codes.
#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "data/sparse_columns.hpp"
#include "model/baseline.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kFewestRowsPerBin = 20;

/// A number is *rare* if it is 0 or missing in all but one of so many rows.
constexpr std::size_t kRowsPerRareValue = 20;
/// Of a text's words, no count of new rows could tell a change in most, and each costs time and
/// memory. So only the commonest of the rare features are kept.
constexpr std::size_t kMostRareFeatures = 1000;

/// The rows that the shares are counted in. Those of a group lie together.
struct BaselineSample {
  std::vector<std::uint32_t> rows;
  std::vector<double> weights;              // by place in `rows`, adding up to 1
  std::vector<std::uint32_t> groups;        // the same, or none
  std::vector<std::uint64_t> units;         // the weights in fixed point
  std::vector<std::uint32_t> place_of_row;  // for a sparse table without groups
  std::uint64_t all_units = 0;
};

/// Shares are added up in fixed point, so that a sparse column's fill can have the rest.
constexpr double kShareUnits = 0x1p56;

constexpr std::uint32_t kNotSampled = UINT32_MAX;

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

BaselineSample sample_for_baseline(const LabelledRows& all, std::optional<double> prevalence,
                                   bool sparse) {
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
    sample.units.push_back(static_cast<std::int64_t>(sample.weights[i] * kShareUnits));
    sample.all_units += sample.units.back();
  }
  if (sparse && all.groups.empty()) {
    sample.place_of_row.assign(all.labels.size(), kNotSampled);
    for (std::uint32_t i = 0; i < sample.rows.size(); ++i) sample.place_of_row[sample.rows[i]] = i;
  }
  return sample;
}

/// A float takes five bytes of the file where a double takes nine.
double shortened(double value) { return static_cast<float>(value); }

double finite(double value) {
  return std::clamp(value, std::numeric_limits<double>::lowest(),
                    std::numeric_limits<double>::max());
}

/// Calls visit(place, code) for each of the rows.
template <class Visit>
void for_each_code(const CodedTable& table, std::size_t feature,
                   std::span<const std::uint32_t> rows, const Visit& visit) {
  const auto read = [&](const auto* codes) {
    for (std::size_t place = 0; place < rows.size(); ++place) visit(place, codes[rows[place]]);
  };
  if (table.sparse() != nullptr) {
    std::vector<std::uint32_t> codes(table.rows());
    table.read(feature, 0, codes);
    read(codes.data());
  } else if (table.features()[feature].is_wide()) {
    read(table.features()[feature].wide_codes.data());
  } else {
    read(table.by_column().feature(feature));
  }
}

/// What the sample has of one code.
struct CodeCount {
  std::uint64_t units = 0;
  std::uint32_t rows = 0;
  std::uint32_t bin = 0;  // of the baseline
};

/// By code. The last is that of missing values.
using CodeCounts = std::vector<CodeCount>;

CodeCounts count_codes(const CodedTable& table, std::size_t feature, const BaselineSample& sample) {
  CodeCounts counts(table.features()[feature].values + 1);
  const auto add = [&](std::size_t place, std::uint32_t code) {
    counts[code].units += sample.units[place];
    ++counts[code].rows;
  };
  if (sample.place_of_row.empty()) {
    for_each_code(table, feature, sample.rows, add);
    return counts;
  }
  CodeCount rest = {sample.all_units, static_cast<std::uint32_t>(sample.rows.size())};
  for (const auto [row, code] : table.sparse()->by_column[feature]) {
    const std::uint32_t place = sample.place_of_row[row];
    if (place == kNotSampled) continue;
    add(place, code);
    rest = {rest.units - sample.units[place], rest.rows - 1};
  }
  counts[table.sparse()->usual[feature]] = rest;
  return counts;
}

/// Joins the bins that the trees were grown on.
void cut_numbers(const Bins& bins, std::span<CodeCount> counts, FeatureBaseline& baseline) {
  std::vector<std::uint32_t> ends(counts.size());
  std::size_t held = 0;
  std::uint32_t rows = 0;
  for (const CodeCount& count : counts) {
    ends[held] = rows += count.rows;
    held += count.rows > 0 ? 1 : 0;
  }
  ends.resize(held);
  if (held == 0) baseline.typical = {baseline.low};
  const std::size_t most = std::clamp<std::size_t>(rows / kFewestRowsPerBin, 2, kBaselineBins);
  if (held > most) ends = merge_runs(ends, most);
  baseline.typical.reserve(ends.size());
  baseline.cuts.reserve(ends.size());

  std::uint32_t code = 0;
  std::uint32_t passed = 0;
  for (const std::uint32_t end : ends) {
    const std::uint32_t middle = (passed + end) / 2;
    std::uint32_t typical = code;
    for (; passed < end; passed += counts[code++].rows) {
      counts[code].bin = static_cast<std::uint32_t>(baseline.cuts.size());
      typical = passed <= middle ? code : typical;
    }
    const double cut = finite(bins.edge(code - 1));
    // Only infinities can make a cut equal to the last.
    if (end < rows && !baseline.cuts.empty() && cut == baseline.cuts.back()) continue;
    baseline.typical.push_back(finite(bins.centre(typical)));
    if (end < rows) baseline.cuts.push_back(cut);
  }
  for (CodeCount& count : counts.subspan(code)) count.bin = baseline.cuts.size();
}

/// In how many groups, or else rows, each level is.
std::vector<std::uint32_t> count_holders(const CodedTable& table, std::size_t feature,
                                         const BaselineSample& sample, const CodeCounts& counts) {
  std::vector<std::uint32_t> holders(counts.size());
  if (sample.groups.empty()) {
    std::ranges::transform(counts, holders.begin(), &CodeCount::rows);
    return holders;
  }
  std::vector<std::size_t> last_group(counts.size(), SIZE_MAX);
  for_each_code(table, feature, sample.rows, [&](std::size_t place, std::uint32_t code) {
    const std::size_t group = sample.groups[place];
    holders[code] += std::exchange(last_group[code], group) != group ? 1 : 0;
  });
  return holders;
}

/// Gives the commonest levels a bin each. New rows have unseen levels about as often as these have
/// a level that no other row, or group, has (Good 1953).
void cut_levels(std::span<const std::uint32_t> holders, std::span<CodeCount> counts,
                FeatureBaseline& baseline) {
  const std::size_t levels = counts.size();
  double present = 0;
  for (std::size_t level = 0; level < levels; ++level) {
    present += static_cast<double>(counts[level].units);
    baseline.novel += holders[level] == 1 ? static_cast<double>(counts[level].units) : 0;
  }
  if (present > 0) baseline.novel /= present;
  std::vector<std::uint32_t> order(levels);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](auto level) { return holders[level]; });
  std::size_t own = 0;
  for (; own < std::min(levels, kBaselineBins - 1) && holders[order[own]] > 1; ++own) {
    baseline.cuts.push_back(order[own]);
  }
  std::ranges::sort(baseline.cuts);
  baseline.typical = baseline.cuts;
  baseline.typical.push_back(static_cast<double>(own < levels ? order[own] : levels));
  for (CodeCount& count : counts) count.bin = own;
  for (std::uint32_t bin = 0; bin < own; ++bin) {
    counts[static_cast<std::size_t>(baseline.cuts[bin])].bin = bin;
  }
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

FeatureBaseline describe_feature(const CodedTable& table, std::size_t index, NumberRange range,
                                 const BaselineSample& sample) {
  const CodedFeature& feature = table.features()[index];
  FeatureBaseline baseline = {.low = range.low, .high = range.high};
  CodeCounts counts = count_codes(table, index, sample);
  const std::span present = std::span(counts).first(feature.values);
  if (feature.categorical) {
    cut_levels(count_holders(table, index, sample, counts), present, baseline);
  } else {
    cut_numbers(feature.bins, present, baseline);
  }
  counts.back().bin = baseline.bins();

  std::array<std::uint64_t, kBaselineBins + 1> units = {};
  for (const CodeCount& count : counts) units[count.bin] += count.units;
  baseline.shares.resize(baseline.bins() + 1);
  for (std::size_t bin = 0; bin < baseline.shares.size(); ++bin) {
    baseline.shares[bin] = shortened(static_cast<double>(units[bin]) / kShareUnits);
  }
  if (!sample.groups.empty()) {
    std::vector<std::uint32_t> bins(sample.rows.size());
    for_each_code(table, index, sample.rows,
                  [&](std::size_t place, std::uint32_t code) { bins[place] = counts[code].bin; });
    baseline.design_effect = shortened(design_effect_of(bins, sample.groups, !feature.categorical));
  }
  if (!feature.categorical) {  // the next of n values is the least or the most with this chance
    const double values = static_cast<double>(table.rows()) * (1 - baseline.shares.back());
    baseline.novel = 2 / (values / baseline.design_effect + 1);
  }
  baseline.novel = shortened(std::min(baseline.novel, 1.0));
  return baseline;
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
               Baseline& baseline, Job& job) {
  for (std::size_t i = 0;
       i < schema.features.size() && baseline.correlated.size() < kMostCorrelated; ++i) {
    if (baseline.features[i].is_known() && !schema.features[i].categorical)
      baseline.correlated.push_back(i);
  }
  const std::vector<std::uint32_t> rows = thinned(sample.rows, kCorrelatedRows);
  std::vector<std::vector<std::int16_t>> ranks(baseline.correlated.size());
  job.parallel_for(ranks.size(), [&](std::size_t place, std::size_t /*worker*/) {
    const std::size_t i = baseline.correlated[place];
    ranks[place] = ranks_of(cells_of(table.columns()[i].select(rows), schema.features[i]),
                            baseline.features[i]);
  });
  baseline.correlations = rank_correlations(ranks);
}

}  // namespace

Baseline make_baseline(const Dataset& data, const CodedTable& table, const LabelledRows& rows,
                       const Schema& schema, std::optional<double> prevalence, Job& job) {
  Fingerprint fingerprint = fingerprint_of(data, job);
  const BaselineSample sample = sample_for_baseline(rows, prevalence, table.sparse() != nullptr);
  Baseline baseline = {.digest = std::move(fingerprint.digest)};
  if (sample.rows.empty()) return baseline;
  baseline.features.resize(schema.features.size());
  const std::vector<std::size_t> watched = features_to_watch(data.features, schema, job);
  job.parallel_for(watched.size(), [&](std::size_t place, std::size_t /*worker*/) {
    const std::size_t i = watched[place];
    baseline.features[i] = describe_feature(table, i, fingerprint.ranges[i], sample);
  });
  const std::vector<double>& weights = sample.weights;
  baseline.rows =
      std::round(1 / std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0));
  baseline.empty_share = empty_share_of(data.features, watched, sample);
  correlate(data.features, schema, sample, baseline, job);
  return baseline;
}

}  // namespace rocwood
