#include "data/bins.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace rocwood {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// A value that has the share q of the sample beyond it counts 1 + kTailShare / q times. So bins
/// are half as wide 2% from an end as in the middle, and a twentieth as wide at 0.1%.
constexpr double kTailShare = 0.02;

constexpr std::size_t kStepsPerBin = 4;

/// Where each run of equal values ends.
std::vector<std::uint32_t> run_ends(std::span<const double> sorted) {
  std::vector<std::uint32_t> ends(sorted.size());
  std::size_t runs = 0;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    ends[runs] = static_cast<std::uint32_t>(i);
    runs += sorted[i] != sorted[i - 1] ? 1 : 0;
  }
  if (!sorted.empty()) ends[runs++] = static_cast<std::uint32_t>(sorted.size());
  ends.resize(runs);
  return ends;
}

/// The same for far more distinct values than bins. It skips the ends that lie much closer together
/// than bins will, but never those of a long run.
std::vector<std::uint32_t> spaced_run_ends(std::span<const double> sorted, std::size_t bins) {
  const std::size_t size = sorted.size();
  const std::size_t widest_step = size / (kStepsPerBin * bins);
  std::vector<std::uint32_t> ends;
  for (std::size_t begin = 0; begin < size; begin = ends.back()) {
    const std::size_t step = std::min(widest_step, std::min(begin, size - begin) / 32);
    const auto last = sorted.begin() + begin + step;
    auto end = last + 1;
    if (end != sorted.end() && *end == *last) {
      const auto tie = std::equal_range(sorted.begin() + begin, sorted.end(), *last);
      if (tie.first != sorted.begin() + begin) ends.push_back(tie.first - sorted.begin());
      end = tie.second;
    }
    ends.push_back(end - sorted.begin());
  }
  return ends;
}

/// How much of a bin each run deserves. None deserves more than a whole bin, so what a heavy tie
/// cannot use goes to the other values.
std::vector<double> run_masses(std::span<const std::uint32_t> ends, std::size_t bins) {
  const double size = ends.back();
  std::vector<double> masses(ends.size());
  double begin = 0;
  double heaviest = 0;
  for (std::size_t run = 0; run < ends.size(); ++run) {
    const double end = ends[run];
    const double from_an_end = std::min(begin + end, 2 * size - begin - end) / 2;
    masses[run] = (end - begin) * (1 + kTailShare * size / from_an_end);
    heaviest = std::max(heaviest, masses[run]);
    begin = end;
  }
  double whole_bin = kInfinity;
  for (int round = 0; round < 3 && (round == 0 || heaviest > whole_bin); ++round) {
    double light_mass = 0;
    std::size_t heavy = 0;
    for (const double mass : masses) {
      if (mass > whole_bin) {
        ++heavy;
      } else {
        light_mass += mass;
      }
    }
    if (heavy >= bins) break;
    whole_bin = light_mass / static_cast<double>(bins - heavy);
  }
  for (double& mass : masses) mass = std::min(mass, whole_bin);
  return masses;
}

bool is_float(double value) {
  return std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value;
}

std::size_t count_distinct(std::span<const double> sorted) {
  std::size_t distinct = sorted.empty() ? 0 : 1;
  for (std::size_t i = 1; i < sorted.size(); ++i) distinct += sorted[i] != sorted[i - 1] ? 1 : 0;
  return distinct;
}

/// value_at(place) is the value at that place in ascending order.
template <class ValueAt>
Bins bins_of_runs(std::vector<std::uint32_t> ends, std::size_t distinct, std::size_t most,
                  const ValueAt& value_at) {
  const bool exact = distinct <= most;
  if (!exact) ends = merge_runs(ends, most);

  Bins bins;
  std::vector<double> centres(ends.size());
  bins.merged_edges.resize(exact ? 0 : ends.size(), kInfinity);
  for (std::size_t bin = 0, begin = 0; bin < ends.size(); begin = ends[bin++]) {
    centres[bin] = value_at((begin + ends[bin]) / 2);
  }
  for (std::size_t bin = 0; bin + 1 < bins.merged_edges.size(); ++bin) {
    bins.merged_edges[bin] = between(value_at(ends[bin] - 1), value_at(ends[bin]));
  }
  if (std::ranges::all_of(centres, is_float)) {
    bins.float_centres.assign(centres.begin(), centres.end());
  } else {
    bins.double_centres = std::move(centres);
  }
  return bins;
}

}  // namespace

std::vector<std::uint32_t> merge_runs(std::span<const std::uint32_t> ends, std::size_t bins) {
  const std::vector<double> masses = run_masses(ends, bins);
  double unplaced = std::accumulate(masses.begin(), masses.end(), 0.0);
  std::vector<std::uint32_t> merged;
  merged.reserve(bins);
  for (std::size_t run = 0; run < ends.size() && merged.size() + 1 < bins;) {
    const double target = unplaced / static_cast<double>(bins - merged.size());
    double mass = masses[run++];
    while (run < ends.size() && mass + masses[run] / 2 < target) mass += masses[run++];
    merged.push_back(ends[run - 1]);
    unplaced -= mass;
  }
  if (merged.empty() || merged.back() != ends.back()) merged.push_back(ends.back());
  return merged;
}

double between(double low, double high) {
  if (low == -kInfinity && high == kInfinity) return 0;
  if (high == kInfinity) return std::numeric_limits<double>::max();
  const double middle = low / 2 + high / 2 + 0.0;  // adding 0 turns -0 into 0
  return middle >= low && middle < high ? middle : low;
}

double Bins::edge(std::uint32_t bin) const {
  if (bin + 1 == count()) return kInfinity;
  return is_exact() ? between(centre(bin), centre(bin + 1)) : merged_edges[bin];
}

std::vector<double> Bins::edges() const {
  std::vector<double> all(count());
  for (std::uint32_t bin = 0; bin < count(); ++bin) all[bin] = edge(bin);
  return all;
}

std::uint32_t Bins::last_up_to(double value, std::uint32_t low, std::uint32_t high) const {
  // Steps past the end change nothing, and cost less than guessing when it comes.
  const auto search = [&](const auto& centres) {
    for (std::uint32_t span = high - low; span > 1;) {
#pragma GCC unroll 4
      for (int step = 0; step < 4; ++step) {
        const std::uint32_t half = span / 2;
        low += half * static_cast<std::uint32_t>(centres[low + half] <= value);
        span -= half;
      }
    }
  };
  float_centres.empty() ? search(double_centres) : search(float_centres);
  return low;
}

std::uint32_t Bins::midway(std::uint32_t low, std::uint32_t high) const {
  return last_up_to(between(centre(low), centre(high)), low, high);
}

Bins make_bins(std::span<const double> sorted, std::size_t most) {
  const std::size_t distinct = count_distinct(sorted);
  const bool mostly_distinct = distinct > std::max(sorted.size() / 2, kStepsPerBin * most);
  return bins_of_runs(mostly_distinct ? spaced_run_ends(sorted, most) : run_ends(sorted), distinct,
                      most, [sorted](std::size_t place) { return sorted[place]; });
}

Bins make_bins(std::vector<double> sorted, double tied, std::size_t count, std::size_t most) {
  const std::size_t tie = std::ranges::lower_bound(sorted, tied) - sorted.begin();
  // Where one copy stands for all, the tie is most of the values, so they are not mostly distinct.
  const std::size_t copies = count > sorted.size() + 1 ? 1 : count;
  sorted.insert(sorted.begin() + static_cast<std::ptrdiff_t>(tie), copies, tied);
  if (copies == count) return make_bins(sorted, most);
  const std::size_t unlisted = count - 1;
  std::vector<std::uint32_t> ends = run_ends(sorted);
  for (std::uint32_t& end : ends) end += end > tie ? unlisted : 0;
  return bins_of_runs(std::move(ends), count_distinct(sorted), most, [&](std::size_t place) {
    return sorted[place - std::min(place - std::min(place, tie), unlisted)];
  });
}

}  // namespace rocwood
