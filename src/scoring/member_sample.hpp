// Some of an ensemble's members, to stand for all where an estimate will do.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "members/ensemble.hpp"

namespace rocwood {

struct PartSample {
  double share;  ///< Of the score.
  std::vector<Member> members;
};

/// The most that a part gives. Members are drawn alike, so its first are a fair sample.
struct MemberLimits {
  std::size_t trees = SIZE_MAX;
  std::size_t boosters = SIZE_MAX;
};

inline std::vector<PartSample> sample_members(const Ensemble& ensemble, MemberLimits most = {}) {
  const auto whole = static_cast<double>(weight_of(ensemble.parts));
  std::vector<PartSample> samples;
  for (const Part& part : ensemble.parts) {
    PartSample& sample = samples.emplace_back();
    sample.share = static_cast<double>(part.weight()) / whole;
    const std::size_t limit = part.member(0).link == Link::kIdentity ? most.trees : most.boosters;
    for (std::size_t i = 0; i < std::min(limit, part.size()); ++i) {
      sample.members.push_back(part.member(i));
    }
  }
  return samples;
}

}  // namespace rocwood
