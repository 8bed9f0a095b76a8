// The scores that one side of a comparison gives to the rows.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/job.hpp"
#include "model/labelled_rows.hpp"
#include "rocwood/compare.hpp"

namespace rocwood::comparing {

struct ScoredContender {
  ContenderResult result;
  std::vector<double> scores;
};

/// Scores A and B towards the positive class of `data`. A row that either has no score for becomes
/// kLeftOut in `rows`. What the reader should know of it all is added to `comparison`.
std::array<ScoredContender, 2> score_contenders(const Contender& a, const Contender& b,
                                                const Dataset& data, LabelledRows& rows,
                                                Comparison& comparison, Job& job);

}  // namespace rocwood::comparing
