#include "distributed/whole_table.hpp"

#include <zlib.h>

#include <algorithm>

namespace rocwood::distributed {

TrainingSet make_training_set(const TableCoding& coding, LabelledRows rows, const CodedRows& codes,
                              Job& job) {
  CodedTable table = unpack_codes(coding.features, codes, rows.labels.size(), job);
  TrainingSet set = {std::move(rows), std::move(table), coding.schema, coding.kept, coding.notices};
  set.baseline = std::make_shared<const Baseline>(coding.baseline);
  return set;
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
           set.features, std::move(set.notices), *set.baseline},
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
  const ForestRecipe recipe(set, options);
  const Permuted permuted = options.importance
                                ? Permuted{strength_drops(changes, set.rows.labels, tally.counts())}
                                : recipe.permute_sample(forest, tally, job);
  Grown grown = forest_of_trees(set, options, recipe.sample_facts(), std::move(forest), permuted);
  grown.votes = tally.moments();
  require_splits(grown, options);
  grown = with_additive_members(set, options, std::move(grown), job);
  return make_model(set, options, std::move(grown), std::nullopt, job);
}

namespace {

template <class Code>
std::vector<Code> pick_codes(const std::vector<Code>& codes, std::span<const std::uint32_t> rows) {
  std::vector<Code> picked(codes.empty() ? 0 : rows.size());
  for (std::size_t i = 0; i < picked.size(); ++i) picked[i] = codes[rows[i]];
  return picked;
}

}  // namespace

void CodeColumn::append(std::span<const std::uint32_t> codes, bool wide) {
  if (wide) {
    words.insert(words.end(), codes.begin(), codes.end());
  } else {
    bytes.insert(bytes.end(), codes.begin(), codes.end());
  }
}

void CodeColumn::append(const CodeColumn& more) {
  bytes.insert(bytes.end(), more.bytes.begin(), more.bytes.end());
  words.insert(words.end(), more.words.begin(), more.words.end());
}

CodeColumn CodeColumn::select(std::span<const std::uint32_t> rows) const {
  return {pick_codes(bytes, rows), pick_codes(words, rows)};
}

CodedRows pack_codes(const CodedTable& table) {
  CodedRows packed(table.features().size());
  std::vector<std::uint32_t> codes(table.rows());
  for (std::size_t index = 0; index < packed.size(); ++index) {
    table.read(index, 0, codes);
    packed[index].append(codes, table.features()[index].is_wide());
  }
  return packed;
}

CodedTable unpack_codes(std::span<const FeatureCoding> features, const CodedRows& codes,
                        std::size_t rows, Job& job) {
  const auto read = [&](std::size_t feature, std::size_t first, std::span<std::uint32_t> into) {
    if (features[feature].is_wide()) {
      std::copy_n(&codes[feature].words[first], into.size(), into.begin());
    } else {
      std::copy_n(&codes[feature].bytes[first], into.size(), into.begin());
    }
  };
  return {features, rows, read, job};
}

std::uint32_t checksum_of(const LabelledRows& rows, const CodedRows& codes) {
  uLong sum = 0;
  const auto add = [&](const auto& values) {
    const auto bytes = std::as_bytes(std::span(values));
    if (bytes.empty()) return;  // zlib would take the null pointer for a fresh start
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  };
  add(rows.labels);
  add(rows.weights);
  add(rows.groups);
  for (const CodeColumn& column : codes) {
    add(column.bytes);
    add(column.words);
  }
  return sum;
}

}  // namespace rocwood::distributed
