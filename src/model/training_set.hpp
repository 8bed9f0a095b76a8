// A dataset made ready once for any number of forests: checked, screened and coded.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/job.hpp"
#include "data/coded_table.hpp"
#include "members/boost/ensemble.hpp"
#include "members/grow.hpp"
#include "model/labelled_rows.hpp"
#include "rocwood/model.hpp"

namespace rocwood {

struct TrainingSet {
  LabelledRows rows;
  CodedTable table;
  Schema schema;
  std::size_t features;  ///< Those not left out, of which --max-features is a part.
  std::vector<Notice> notices;
  std::vector<std::uint32_t> source_rows = {};
};

/// Of the options, it reads the bins, the decision and the seed. It refuses what the data cannot
/// satisfy before the long work. The dataset's memory goes before this returns.
TrainingSet prepare_training_set(Dataset data, const TrainOptions& options, Job& job);

// Two of its steps. `kept` counts the features that were not left out.
Schema make_schema(const Dataset& data, std::vector<std::string> names, const CodedTable& table);
void require_used_feature(const Schema& schema, std::size_t kept);

/// What a summary tells of the trees' samples.
struct SampleFacts {
  std::array<std::uint64_t, 2> sizes = {};  ///< By label.
  bool weighted = false;
};

/// One forest's options, resolved for a training set that must outlive it.
struct ForestRecipe {
  ForestRecipe(const TrainingSet& set, const TrainOptions& options);
  /// For other labels or held-out rows than the set's own.
  ForestRecipe(const TrainingSet& set, const TrainingRows& rows, const TrainOptions& options);

  [[nodiscard]] SampleFacts sample_facts() const {
    return {sampler.sample_sizes(), !sampler.rows().weights.empty()};
  }

  Sampling sampling;
  Sampler sampler;
  GrowthPlan plan;
};

/// The same for boosters.
BoostPlan plan_boosters(const TrainingSet& set, const TrainOptions& options,
                        std::uint64_t first_member);

/// All of train() after the preparation.
Training train_on(const TrainingSet& set, const TrainOptions& options, Job& job);

}  // namespace rocwood
