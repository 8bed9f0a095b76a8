// The similarity measure of Prenger et al. (2010), section 3.1.
#pragma once

#include <optional>
#include <span>

#include "study/settings.hpp"

namespace rocwood::study {

/// At each of 10,000 even thresholds, the correlation over the forests of FAR with its table 1
/// bound is averaged with that of DET. This is the mean over the thresholds at which both are
/// defined, or none if there are none.
std::optional<double> similarity_of(std::span<const ScoredForest> forests);

}  // namespace rocwood::study
