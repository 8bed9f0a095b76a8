// A summary's figures have an uncertainty, and come from certain rows.
#pragma once

#include "rocwood/export.hpp"

namespace ROCWOOD_API rocwood {

/// A figure with its two-sided interval at Summary::confidence. A share whose interval runs from 0
/// to 1 has none, and a warning says why.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

enum class ScoreSource {
  kNone,       ///< No row was scored, so there are no figures.
  kOutOfBag,   ///< Training rows, each scored by the trees that did not draw it.
  kHeldOut,    ///< Only the held-out training rows.
  kNewRows,    ///< Rows that took no part in training.
  kVoteTable,  ///< The votes of some other ensemble.
  kForward,    ///< The later training rows, each scored by a model of earlier rows alone.
  kScores,     ///< The scores of some other tool.
};

}  // namespace rocwood
