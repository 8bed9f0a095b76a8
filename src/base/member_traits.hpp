// What the statistics and the views need to know of a summary's members, whatever their kinds.
#pragma once

#include <tuple>

#include "rocwood/summary.hpp"

namespace rocwood {

struct MemberTraits {
  const char* name = "member";               ///< That of a blend's, and of another ensemble's.
  const char* removed = "impurity or loss";  ///< What Importance::impurity is a share of.
  /// Whether some, or all, leave out a fold and are much alike, as boosters are. A row then has few
  /// votes out of bag, and the correlation does not compare with that of single trees.
  bool any_by_folds = false;
  bool all_by_folds = false;
  bool draws_each_class = false;  ///< Every member is trained on rows of both classes.
  std::uint64_t settings = 0;
};

inline MemberTraits traits_of(const Summary& summary) {
  const auto& [forest, boost] = std::tie(summary.forest, summary.boost);
  const bool per_class = forest && forest->sampling == Sampling::kPerClass;
  if (summary.source == ScoreSource::kVoteTable) return {};
  const std::uint64_t additive = summary.additive ? 1 : 0;
  const std::uint64_t settings =
      (forest ? forest->settings : 0) + (boost ? boost->settings : 0) + additive;
  if (!boost && additive == 0) return {"tree", "impurity", false, false, per_class, settings};
  if (forest) return {.any_by_folds = true, .draws_each_class = per_class, .settings = settings};
  return {additive == 0 ? "booster" : "member",
          boost ? "loss" : "variance",
          true,
          true,
          true,
          settings};
}

}  // namespace rocwood
