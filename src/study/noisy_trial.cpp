#include "study/trials.hpp"

#include "base/random.hpp"
#include "stats/roc.hpp"

namespace rocwood::study {
namespace {

constexpr double kMajority = 0.5;

/// A bag depends only on the seed and the tree's number, so these are the forest's own.
double mislabelled_share(const Sampler& sampler, std::span<const std::uint8_t> truth,
                         std::uint64_t trees, Job& job) {
  Sampler::Scratch scratch;
  std::vector<std::uint64_t> in_bag(pieces(truth.size(), kRowsPerWord));
  std::uint64_t mislabelled = 0;
  std::uint64_t all = 0;
  for (std::uint64_t tree = 0; tree < trees; ++tree) {
    for (const Draw& draw : sampler.draw(tree, scratch, in_bag).draws) {
      all += draw.weight();
      if (draw.label() != truth[draw.row]) mislabelled += draw.weight();
    }
    job.check();
  }
  return static_cast<double>(mislabelled) / static_cast<double>(all);
}

/// r / n for the bootstrap, and r / (2 n0) for equal samples of the classes.
double expected_share(const Sampler& sampler, const NoisyDesign& design) {
  const auto [unlabeled, labelled] = sampler.sample_sizes();
  return static_cast<double>(design.hidden * unlabeled) /
         static_cast<double>((design.hidden + design.negatives) * (unlabeled + labelled));
}

}  // namespace

NoisyRows draw_noisy_rows(std::span<const std::uint8_t> truth, const NoisyDesign& design,
                          std::uint64_t seed) {
  NoisyRows rows = {std::vector<std::uint8_t>(truth.size(), kLeftOut),
                    std::vector<std::uint8_t>(truth.size())};
  for (const std::uint8_t label : {0, 1}) {
    std::vector<std::uint32_t> order;
    for (std::uint32_t row = 0; row < truth.size(); ++row) {
      if (truth[row] == label) order.push_back(row);
    }
    const std::uint64_t true_to_label = label == 1 ? design.labelled : design.negatives;
    const std::uint64_t trained = true_to_label + (label == 1 ? design.hidden : 0);
    Random(seed, Purpose::kResample, label).choose(std::span(order), trained + design.tested);
    for (std::size_t i = 0; i < trained + design.tested; ++i) {
      const bool is_hidden = i >= true_to_label && i < trained;
      rows.labels[order[i]] = is_hidden ? 0 : label;
      rows.held_out[order[i]] = i >= trained ? 1 : 0;
    }
  }
  return rows;
}

NoisyOutcome grow_on_noisy_rows(const TrainingSet& set, const NoisyDesign& design,
                                const NoisyRows& rows, const ForestOptions& forest,
                                std::uint64_t seed, Job& job) {
  const TrainingRows seen = {{rows.labels, {}, rows.held_out}, {}, set.rows.classes};
  const ForestRecipe recipe(set, seen, {.forest = forest, .oob = false, .seed = seed});
  const VoteMoments votes = recipe.grow(job).second.moments();
  const SortedScores sorted = sort_scores(votes.scores, rows.labels, rows.held_out);
  return {
      .error = (share_flagged(sorted[0], kMajority) + 1 - share_flagged(sorted[1], kMajority)) / 2,
      .auc = roc_area(sorted),
      .expected_noise = expected_share(recipe.sampler, design),
      .observed_noise = mislabelled_share(recipe.sampler, set.rows.labels, recipe.plan.trees, job)};
}

}  // namespace rocwood::study
