// What a model keeps of the scores that set its threshold, so that it can take another rule without
// them. Its size does not depend on the number of rows.
//
// A *ladder* has what the rows say at a few hundred thresholds, its *rungs*, in a form that can be
// tested against any limit and confidence. A *band* is the scores between two of all those
// thresholds, so counts by band give exact rates at every rung.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/fields.hpp"
#include "rocwood/summary.hpp"
#include "stats/allowed_errors.hpp"
#include "stats/scored_rows.hpp"

namespace rocwood {

inline constexpr std::size_t kRungs = 256;
inline constexpr std::size_t kMostSketchedSegments = 32;

/// At most `most` rising counts from 0 to below `rows`: every one at first, and then by a factor.
std::vector<std::uint64_t> rung_counts(std::uint64_t rows, std::size_t most);

/// For the errors of one class. The first rung allows none.
struct Ladder {
  std::uint64_t units = 0;
  std::uint64_t periods = 0;
  std::vector<Rung> rungs = {};
};

/// A limit holds at the highest of the edges that its ladders give. Without rows it has none.
struct Ladders {
  std::vector<Ladder> far = {};
  std::vector<Ladder> miss = {};
  std::vector<Ladder> alerts = {};
};

/// Flagged rows of unequal weight: how many equal rows each class is worth, and how much more one
/// such negative weighs than one such positive.
struct Balance {
  double right = 0;
  double wrong = 0;
  double scale = 1;
};

struct PrecisionRung {
  double threshold = 0;
  std::uint64_t flagged = 0;
  std::uint64_t errors = 0;
  std::optional<Balance> weighted = {};
  std::optional<Forecast> forecast = {};
};

struct PrecisionLadder {
  std::uint64_t units = 0;
  std::uint64_t periods = 0;
  double odds = 1;                        ///< Of a row's being positive.
  double scale = 1;                       ///< As in a Balance, of all rows.
  std::vector<PrecisionRung> rungs = {};  ///< By falling threshold.
};

struct BandedClass {
  std::vector<std::uint64_t> rows = {};  ///< In each band, or none if the class has no row.
  std::vector<double> weights = {};      ///< Of each band that has rows, if they have weights.
  std::vector<DesignEffect> effects = {};
};

struct BandedRows {
  BandedClass negative = {};
  BandedClass positive = {};
};

struct SegmentSketch {
  BandedRows rows = {};
  Ladders ladders = {};
};

struct ScoreSketch {
  /// Rising from kFlagAll to 1. Band i has the scores up to the i-th.
  std::vector<double> thresholds = {};
  BandedRows deciding = {};                  ///< The rows that a Decision counts.
  std::optional<BandedRows> scored = {};     ///< All that have scores, if those are more.
  std::optional<BandedRows> amounts = {};    ///< The positives, weighted by their amounts.
  std::vector<BandedRows> periods = {};      ///< As in the summary's backtest.
  std::vector<SegmentSketch> segments = {};  ///< As in the summary, or none if they are too many.

  Promise basis = {};                     ///< What all promises on these rows have in common.
  std::optional<double> prevalence = {};  ///< That for which the alerts were counted.
  Ladders ladders = {};
  std::vector<PrecisionLadder> precision = {};

  /// Each row gets the highest score of its band.
  [[nodiscard]] ScoredRows rows_of(const BandedRows& banded) const;
};

/// Whether training could have made it for this summary.
bool is_sound(const ScoreSketch& sketch, const Summary& summary);

// clang-format off
#define F(name) field(#name, &S::name, false)
ROCWOOD_RECORD(ShareEvidence, F(share), F(trials));
ROCWOOD_RECORD(Forecast, F(level), F(scatter));
ROCWOOD_RECORD(Rung, F(errors), F(edge), F(scattered), F(weighted), F(forecast));
ROCWOOD_RECORD(Ladder, F(units), F(periods), F(rungs));
ROCWOOD_RECORD(Ladders, F(far), F(miss), F(alerts));
ROCWOOD_RECORD(Balance, F(right), F(wrong), F(scale));
ROCWOOD_RECORD(PrecisionRung, F(threshold), F(flagged), F(errors), F(weighted), F(forecast));
ROCWOOD_RECORD(PrecisionLadder, F(units), F(periods), F(odds), F(scale), F(rungs));
ROCWOOD_RECORD(DesignEffect, F(share), F(factor));
ROCWOOD_RECORD(BandedClass, F(rows), F(weights), F(effects));
ROCWOOD_RECORD(BandedRows, F(negative), F(positive));
ROCWOOD_RECORD(SegmentSketch, F(rows), F(ladders));
ROCWOOD_RECORD(ScoreSketch, F(thresholds), F(deciding), F(scored), F(amounts), F(periods),
               F(segments), F(basis), F(prevalence), F(ladders), F(precision));
#undef F
// clang-format on

}  // namespace rocwood
