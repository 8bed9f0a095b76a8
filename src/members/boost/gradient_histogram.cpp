#include "members/boost/gradient_histogram.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/job.hpp"
#include "data/transpose.hpp"

namespace rocwood {
namespace {

/// So many histograms of 256 bins stay in the first-level cache, and their updates overlap even
/// when rows keep hitting the same bin.
constexpr std::size_t kMostLanes = 8;

/// A node with less than this share of the table's rows touches less memory by row than by column.
constexpr std::size_t kSparseNodeDivisor = 24;

/// How many draws ahead a row's codes are requested from memory.
constexpr std::size_t kDrawsAhead = 16;

/// Combining codes reads every row of the table, which a root with less than this share of them
/// does not repay.
constexpr std::size_t kJoiningDivisor = 8;
/// A lane's bins are added up again in every node, so it gets one for so many of the root's draws.
constexpr std::size_t kDrawsPerJointBin = 64;
constexpr std::size_t kFewestJointBins = 16;

/// The padding keeps equal bins of different lanes out of each other's cache sets.
using LaneBins = std::array<std::uint64_t, kByteCodes + 8>;
using LaneCodes = std::array<const std::uint8_t*, kMostLanes>;

template <std::size_t kLanes>
void add_up_lanes(const LaneCodes& given, std::size_t stride, std::span<const Draw> draws,
                  const std::uint64_t* values, LaneBins* bins) {
  const LaneCodes codes = given;
  const auto add = [&](std::size_t offset, std::uint64_t value) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) bins[lane][codes[lane][offset]] += value;
  };
  if (stride == 1) {
    for (std::size_t i = 0; i < draws.size(); ++i) add(draws[i].row, values[i]);
    return;
  }
  std::size_t i = 0;
  for (; i + kDrawsAhead < draws.size(); ++i) {
    __builtin_prefetch(codes[kLanes - 1] + draws[i + kDrawsAhead].row * stride);
    add(draws[i].row * stride, values[i]);
  }
  for (; i < draws.size(); ++i) add(draws[i].row * stride, values[i]);
}

/// The most lanes in a pass, so that the passes are even and occupy the threads.
std::size_t lanes_per_pass(std::size_t lanes, std::size_t threads) {
  return pieces(lanes, pieces(lanes, kMostLanes * threads) * threads);
}

}  // namespace

HistogramPlan::HistogramPlan(const CodedTable& table, std::span<const std::uint32_t> features,
                             std::size_t threads)
    : table_(table) {
  if (features.empty()) return;
  columns_.reserve(features.size());
  for (const std::uint32_t feature : features) {
    columns_.push_back({feature, bins_, table.features()[feature].codes()});
    bins_ += columns_.back().bins;
  }
  plan_passes(lanes_per_pass(features.size(), threads), 0);
}

void HistogramPlan::plan_passes(std::size_t most_lanes, std::size_t most_joint_bins) {
  passes_.clear();
  lanes_.clear();
  next_in_lane_.resize(columns_.size());
  bool after_wide = true;
  for (std::uint32_t index = 0; index < columns_.size(); ++index) {
    const std::size_t bins = columns_[index].bins;
    const bool is_wide = table_.features()[columns_[index].feature].is_wide();
    const std::span open = std::span(lanes_).last(after_wide ? 0 : passes_.back().lanes);
    const auto room = std::ranges::find_if(
        open, [&](const Lane& lane) { return lane.bins * bins <= most_joint_bins; });
    if (room != open.end()) {
      room->bins *= bins;
      room->last = next_in_lane_[room->last] = index;
    } else {
      if (after_wide || is_wide || open.size() == most_lanes)
        passes_.push_back({index, 0, lanes_.size(), 0});
      lanes_.push_back({bins, index, index});
      ++passes_.back().lanes;
    }
    ++passes_.back().count;
    after_wide = is_wide;
  }
}

void HistogramPlan::join_columns(std::size_t draws, Buffer<std::uint8_t>& memory, Job& job) {
  if (columns_.empty() || draws < table_.rows() / kJoiningDivisor) return;
  const std::size_t most_bins =
      std::clamp<std::size_t>(draws / kDrawsPerJointBin, kFewestJointBins, kByteCodes);
  plan_passes(kMostLanes, most_bins);
  // Joint codes lie only by column, which small nodes pay for.
  const bool repays = 2 * lanes_.size() <= columns_.size();
  plan_passes(lanes_per_pass(repays ? lanes_.size() : columns_.size(), job.threads()),
              repays ? most_bins : 0);
  if (!repays) return;

  const std::size_t rows = table_.rows();
  const std::size_t height = padded_column(rows);
  memory.make_room(lanes_.size() * height);
  job.parallel_for(lanes_.size(), [&](std::size_t index, std::size_t /*worker*/) {
    Lane& lane = lanes_[index];
    if (lane.first == lane.last) return;
    std::uint8_t* __restrict joint = &memory[index * height];
    std::copy_n(table_.by_column().feature(columns_[lane.first].feature), rows, joint);
    for (std::uint32_t column = lane.first; column != lane.last;) {
      column = next_in_lane_[column];
      const std::uint8_t* __restrict own = table_.by_column().feature(columns_[column].feature);
      const auto codes = static_cast<std::uint8_t>(columns_[column].bins);
      for (std::size_t row = 0, end = rows; row < end; ++row)
        joint[row] = joint[row] * codes + own[row];
    }
    lane.joint_codes = joint;
  });
}

/// A joint code has a digit for each column. Adding up over the first leaves the bins of the rest.
void HistogramPlan::spread_lane(const Lane& lane, std::uint64_t* bins,
                                std::uint64_t* histogram) const {
  auto rest = static_cast<std::uint32_t>(lane.bins);
  for (std::uint32_t index = lane.first; index != lane.last; index = next_in_lane_[index]) {
    const Column& column = columns_[index];
    rest /= static_cast<std::uint32_t>(column.bins);
    std::uint64_t sum = histogram[column.first_bin] =
        std::accumulate(bins, bins + rest, std::uint64_t{0});
    for (std::size_t code = 1; code < column.bins; ++code) {
      const std::uint64_t* __restrict own = bins + code * rest;
      for (std::size_t i = 0; i < rest; ++i) {
        sum += own[i];
        bins[i] += own[i];
      }
      histogram[column.first_bin + code] = sum;
    }
  }
  std::uint64_t* const up_to = histogram + columns_[lane.last].first_bin;
  std::uint64_t sum = 0;
#pragma GCC unroll 8
  for (std::size_t bin = 0; bin < rest; ++bin) up_to[bin] = sum += bins[bin];
}

void HistogramPlan::fill(Pass pass, std::span<const Draw> draws, const std::uint64_t* values,
                         std::uint64_t* histogram) const {
  const Column& first = columns_[pass.first];
  if (const CodedFeature& coded = table_.features()[first.feature]; coded.is_wide()) {
    const std::span bins(histogram + first.first_bin, first.bins);
    std::ranges::fill(bins, 0);
    for (std::size_t i = 0; i < draws.size(); ++i)
      bins[coded.wide_codes[draws[i].row]] += values[i];
    std::partial_sum(bins.begin(), bins.end(), bins.begin());
    return;
  }
  const std::span lanes = std::span(lanes_).subspan(pass.first_lane, pass.lanes);
  const bool sparse = draws.size() < table_.rows() / kSparseNodeDivisor && pass.lanes == pass.count;
  const ByteView view = sparse ? table_.by_row() : table_.by_column();
  alignas(64) std::array<LaneBins, kMostLanes> bins;
  LaneCodes codes = {};
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const Lane& lane = lanes[i];
    codes[i] =
        lane.joint_codes != nullptr ? lane.joint_codes : view.feature(columns_[lane.first].feature);
    std::fill_n(bins[i].begin(), lane.bins, 0);
  }
  static constexpr std::array kByCount = {add_up_lanes<1>, add_up_lanes<2>, add_up_lanes<3>,
                                          add_up_lanes<4>, add_up_lanes<5>, add_up_lanes<6>,
                                          add_up_lanes<7>, add_up_lanes<8>};
  static_assert(kByCount.size() == kMostLanes);
  kByCount[lanes.size() - 1](codes, view.row_stride, draws, values, bins.data());
  for (std::size_t i = 0; i < lanes.size(); ++i) spread_lane(lanes[i], bins[i].data(), histogram);
}

void HistogramPlan::fill_all(std::span<const Draw> draws, const std::uint64_t* values,
                             std::uint64_t* histogram, Job& job) const {
  const SparseCodes* sparse = table_.sparse();
  if (sparse == nullptr) {
    for (const Pass pass : passes_) {
      job.check();
      fill(pass, draws, values, histogram);
    }
    return;
  }
  job.check();
  std::vector<std::uint64_t> by_row(table_.rows());
  for (std::size_t i = 0; i < draws.size(); ++i) by_row[draws[i].row] = values[i];
  const std::uint64_t all = std::accumulate(by_row.begin(), by_row.end(), std::uint64_t{0});
  std::fill_n(histogram, bins_, 0);
  for (const auto& [feature, first_bin, count] : columns_) {
    std::uint64_t* const bins = histogram + first_bin;
    std::uint64_t rest = all;
    for (const auto [row, code] : sparse->by_column[feature]) {
      bins[code] += by_row[row];
      rest -= by_row[row];
    }
    bins[sparse->usual[feature]] = rest;
    std::partial_sum(bins, bins + count, bins);
  }
}

void HistogramPlan::subtract(Pass pass, const std::uint64_t* __restrict child,
                             std::uint64_t* __restrict parent) const {
  const Column& last = columns_[pass.first + pass.count - 1];
  const std::size_t end = last.first_bin + last.bins;
  for (std::size_t bin = columns_[pass.first].first_bin; bin < end; ++bin)
    parent[bin] -= child[bin];
}

}  // namespace rocwood
