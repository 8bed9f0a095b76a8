#include "stats/periods.hpp"

#include <algorithm>
#include <cmath>

#include "base/catalogue/rows.hpp"
#include "base/limits.hpp"
#include "base/sort.hpp"

namespace rocwood {
namespace {

constexpr std::size_t kUsualPeriods = 8;

/// The distinct times of the rows that are not left out, each with the rows before it.
struct Moment {
  double time;
  std::size_t earlier_rows;
};

std::vector<Moment> list_moments(const RowFacts& rows, std::size_t& total) {
  std::vector<double> times;
  for (std::size_t row = 0; row < rows.times.size(); ++row) {
    if (rows.labels[row] != kLeftOut) times.push_back(rows.times[row]);
  }
  sort_values(times);
  std::vector<Moment> moments;
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (i == 0 || times[i] != times[i - 1]) moments.push_back({times[i], i});
  }
  total = times.size();
  return moments;
}

/// Of the moments from `first` to `last`, the one with about so many rows before it.
std::size_t nearest_moment(std::span<const Moment> moments, double rows, std::size_t first,
                           std::size_t last) {
  const auto before = [&](std::size_t i) { return static_cast<double>(moments[i].earlier_rows); };
  while (first < last && before(first + 1) - rows < rows - before(first)) ++first;
  return first;
}

}  // namespace

std::vector<double> period_starts(const RowFacts& rows, double share,
                                  std::optional<std::int64_t> periods, bool at_most) {
  std::size_t total = 0;
  const std::vector<Moment> moments = list_moments(rows, total);
  const std::size_t lead = share < 1 ? 1 : 0;
  const std::size_t fewest = at_most ? 1 : periods.value_or(limits::kFewestPeriods);
  if (moments.size() < lead + fewest) {
    throw msg::too_few_periods(fewest, lead > 0, moments.size());
  }
  const auto all = static_cast<double>(total);
  std::size_t place = nearest_moment(moments, (1 - share) * all, lead, moments.size() - fewest);
  const std::size_t count =
      std::min<std::size_t>(periods.value_or(kUsualPeriods), moments.size() - place);
  std::vector<double> starts = {moments[place].time};
  for (std::size_t left = count; left > 1; --left) {
    const auto done = static_cast<double>(moments[place].earlier_rows);
    place = nearest_moment(moments, done + (all - done) / static_cast<double>(left), place + 1,
                           moments.size() - left + 1);
    starts.push_back(moments[place].time);
  }
  return starts;
}

std::vector<std::uint32_t> periods_of(std::span<const double> times,
                                      std::span<const double> starts) {
  std::vector<std::uint32_t> periods;
  periods.reserve(times.size());
  for (const double time : times) {
    periods.push_back(std::upper_bound(starts.begin() + 1, starts.end(), time) - starts.begin() -
                      1);
  }
  return periods;
}

}  // namespace rocwood
