// How many of the rows that set a threshold may lie on its wrong side, if an error rate is to stay
// under a limit on new rows.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "stats/intervals.hpp"
#include "stats/scored_rows.hpp"

namespace rocwood {

/// For so many independent rows of equal weight: the Neyman-Pearson order statistic of Tong, Feng
/// and Li (2018). None if even a threshold that gets all of them right cannot make the promise.
std::optional<std::uint64_t> allowed_errors(std::uint64_t units, double limit, double confidence);

/// The same for one class of rows without groups, allowing for their sampling weights, and for the
/// variation between their periods.
std::optional<std::uint64_t> allowed_errors(const ScoredRows& rows, int label, double limit,
                                            double confidence);

/// How many periods have a row of the class.
std::uint64_t count_periods(const ScoredRows& rows, int label);

/// The next of some values, and the root mean square of the errors that such forecasts made.
struct Forecast {
  double level = 0;
  double scatter = 0;

  [[nodiscard]] double bound(double multiple) const { return level + multiple * scatter; }
};
/// There must be two values or more.
Forecast forecast_of(std::span<const double> values);
/// For Forecast::bound(), from so many values.
double period_multiple(double confidence, std::uint64_t periods);

/// All that allowed_errors() reads from the rows for so many errors, whatever the limit. It also
/// answers for the counts since the last rung, with the worst that any of them showed.
struct Rung {
  std::uint64_t errors = 0;
  double edge = 0;  ///< This and the next are a ClearedEdge, which the caller fills in.
  std::uint64_t scattered = 0;
  std::optional<ShareEvidence> weighted = {};
  std::optional<Forecast> forecast = {};
};

/// `counts` rise from 0, and are below the number of the class's rows.
std::vector<Rung> rungs_at(const ScoredRows& rows, int label,
                           std::span<const std::uint64_t> counts);

/// The last rung whose errors allowed_errors() would allow in rows of so many units and periods, or
/// null.
const Rung* allowed_rung(std::span<const Rung> rungs, std::uint64_t units, std::uint64_t periods,
                         double limit, double confidence);

}  // namespace rocwood
