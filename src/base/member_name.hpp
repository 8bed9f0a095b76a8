// What messages call the members of an ensemble.
#pragma once

#include "rocwood/summary.hpp"

namespace rocwood {

/// "tree" or "booster"; "member" for a blend of both, or for another ensemble's votes.
inline const char* member_name(const Summary& summary) {
  if (summary.source == ScoreSource::kVoteTable) return "member";
  if (!summary.boost) return "tree";
  return summary.forest ? "member" : "booster";
}

}  // namespace rocwood
