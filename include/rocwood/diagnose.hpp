// The whole analysis for any ensemble, from a table of its members' votes.
#pragma once

#include <cstdint>

#include "rocwood/control.hpp"
#include "rocwood/options.hpp"
#include "rocwood/summary.hpp"
#include "rocwood/table.hpp"

namespace ROCWOOD_API rocwood {

struct DiagnoseOptions {
  DecisionOptions decision = {};  ///< Any but holdout, since the members are already trained.
  bool unlabeled = false;         ///< The negative class is unlabeled and hides positives.
  std::uint64_t seed = 0;         ///< Picks the row that stands for each group in a promise.
};

/// Throws OptionError. diagnose() begins with this.
void validate(const DiagnoseOptions& options);

/// `votes` has one numeric column for each member. A cell is its vote for the positive class, from
/// 0 to 1, or NaN where the member was trained on that row. A table that holds only -1 and +1 is
/// read as hard votes.
Summary diagnose(const Dataset& votes, const DiagnoseOptions& options = {},
                 const Control& control = {});

}  // namespace rocwood
