#include "distributed/whole_table.hpp"

namespace rocwood::distributed {

TrainingSet make_training_set(const TableCoding& coding, LabelledRows rows, const CodedRows& codes,
                              Job& job) {
  CodedTable table = unpack_codes(coding.features, codes, rows.labels.size(), job);
  return {std::move(rows), std::move(table), coding.schema, coding.kept, coding.notices};
}

const TrainingSet& WholeTable::unpacked(Job& job) const {
  const std::lock_guard lock(cache->mutex);
  if (!cache->set) cache->set.emplace(make_training_set(coding, rows, codes, job));
  return *cache->set;
}

WholeTable prepare_whole_table(Dataset data, const TrainOptions& options, Job& job) {
  validate(options);
  TrainingSet set = prepare_training_set(std::move(data), options, job);
  const auto& features = set.table.features();
  return {options,
          {std::move(set.schema), std::vector<FeatureCoding>(features.begin(), features.end()),
           set.features, std::move(set.notices)},
          std::move(set.rows),
          pack_codes(set.table)};
}

std::pair<TreeRange, Tally> grow_range(const WholeTable& table, std::uint64_t first,
                                       std::uint64_t count, Job& job) {
  ForestRecipe recipe(table.unpacked(job), table.options);
  recipe.plan.first_tree = first;
  recipe.plan.trees = count;
  return recipe.grow(job);
}

ScoreChanges permute_range(const WholeTable& table, const TreeRange& range, const Tally& tally,
                           Job& job) {
  return ForestRecipe(table.unpacked(job), table.options).permute(range, tally, job);
}

Training finish_whole_table(const WholeTable& table, TreeRange forest, const Tally& tally,
                            const ScoreChanges& changes, Job& job) {
  const TrainingSet& set = table.unpacked(job);
  const TrainOptions& options = table.options;
  Grown grown =
      forest_of_trees(set, options, ForestRecipe(set, options).sample_facts(), std::move(forest),
                      strength_drops(changes, set.rows.labels, tally.counts()));
  grown.votes = tally.moments();
  require_splits(grown, options);
  return make_model(set, options, std::move(grown), std::nullopt, job);
}

}  // namespace rocwood::distributed
