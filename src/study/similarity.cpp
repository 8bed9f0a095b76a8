#include "study/settings.hpp"

#include <vector>

#include "stats/bounds.hpp"
#include "study/trials.hpp"

namespace rocwood::study {
namespace {

constexpr int kSimilarityThresholds = 10'000;

/// One class's flagged share and its bound in each forest, as the threshold rises.
class RateSweep {
 public:
  RateSweep(std::span<const ScoredForest> forests, int label)
      : forests_(forests),
        label_(label),
        passed_(forests.size()),
        rates_(forests.size()),
        bounds_(forests.size()) {}

  std::optional<double> correlation_at(double threshold) {
    const auto bound = label_ == 0 ? far_bound : det_bound;
    for (std::size_t i = 0; i < forests_.size(); ++i) {
      const std::vector<double>& scores = forests_[i].sorted[label_];
      while (passed_[i] < scores.size() && scores[passed_[i]] <= threshold) ++passed_[i];
      rates_[i] =
          static_cast<double>(scores.size() - passed_[i]) / static_cast<double>(scores.size());
      bounds_[i] = bound(forests_[i].diagnostics, threshold).value;
    }
    return correlation_of(rates_, bounds_);
  }

 private:
  std::span<const ScoredForest> forests_;
  int label_;
  std::vector<std::size_t> passed_;
  std::vector<double> rates_;
  std::vector<double> bounds_;
};

}  // namespace

std::optional<double> similarity_of(std::span<const ScoredForest> forests) {
  RateSweep negatives(forests, 0);
  RateSweep positives(forests, 1);
  std::vector<double> pointwise;
  for (int step = 0; step < kSimilarityThresholds; ++step) {
    const double threshold = static_cast<double>(step) / (kSimilarityThresholds - 1);
    const std::optional<double> far = negatives.correlation_at(threshold);
    const std::optional<double> det = positives.correlation_at(threshold);
    if (far && det) pointwise.push_back((*far + *det) / 2);
  }
  if (pointwise.empty()) return std::nullopt;
  return mean_of(pointwise);
}

}  // namespace rocwood::study
