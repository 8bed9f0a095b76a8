#include "distributed/partitions.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <memory_resource>
#include <unordered_set>

#include "base/sort.hpp"
#include "model/bytes.hpp"

namespace rocwood::distributed {
namespace {

/// Of gathered codes. Growing takes about four times as much.
constexpr std::uint64_t kGatheredBytes = 64 << 20;

std::vector<std::uint64_t> draw_class(const RowPlan& plan, int label, Random& random) {
  const std::uint64_t size = plan.sample_sizes[label];
  const bool replace = plan.options.forest.replace;
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_set<std::uint64_t> taken(replace ? 0 : size, &memory);
  std::vector<std::uint64_t> ranks;
  ranks.reserve(size);
  const auto take = [&](std::uint64_t rank) {
    ranks.push_back(rank);
    if (!replace) taken.insert(rank);
  };
  draw_places(
      random, plan.drawable_before(plan.partitions(), label), size, replace,
      [&](std::uint64_t rank) { return taken.contains(rank); }, take);
  sort_values(ranks);
  return ranks;
}

/// Gives each row that some tree drew its place among all such rows.
class DrawnUnion {
 public:
  DrawnUnion(std::span<const DrawnRows> bags, std::size_t rows)
      : bits_(pieces(rows, kRowsPerWord)), before_(bits_.size()) {
    for (const DrawnRows& bag : bags) {
      for (const std::uint32_t row : bag) add_row(bits_, row);
    }
    for (std::size_t word = 0; word < bits_.size(); ++word) {
      before_[word] = static_cast<std::uint32_t>(rows_.size());
      for_each_row(bits_[word], word, [&](std::uint32_t row) { rows_.push_back(row); });
    }
  }

  [[nodiscard]] std::span<const std::uint32_t> rows() const { return rows_; }
  [[nodiscard]] std::uint32_t place(std::uint32_t row) const {
    const std::uint64_t lower = (std::uint64_t{1} << row % kRowsPerWord) - 1;
    return before_[row / kRowsPerWord] + std::popcount(bits_[row / kRowsPerWord] & lower);
  }

 private:
  std::vector<std::uint64_t> bits_;
  std::vector<std::uint32_t> before_;
  std::vector<std::uint32_t> rows_;
};

/// A batch's rows from all partitions. A bag's weights are still the times that a row was drawn.
struct BatchRows {
  CodedRows codes;
  std::size_t rows = 0;
  std::vector<double> weights;
  std::vector<std::vector<Draw>> bags;

  void add(const GatheredRows& piece) {
    codes.resize(piece.codes.size());
    for (std::size_t i = 0; i < codes.size(); ++i) codes[i].append(piece.codes[i]);
    weights.insert(weights.end(), piece.weights.begin(), piece.weights.end());
    const std::vector<DrawnRows> places = piece.bags.unpack();
    bags.resize(places.size());
    for (std::size_t tree = 0; tree < bags.size(); ++tree) {
      std::vector<Draw>& bag = bags[tree];
      for (const std::uint32_t place : places[tree]) {
        const auto row = static_cast<std::uint32_t>(rows + place);
        if (bag.empty() || bag.back().row != row) bag.push_back(Draw::make(row, 0, 0));
        bag.back() = Draw::make(row, piece.labels[place], bag.back().weight() + 1);
      }
    }
    rows += piece.labels.size();
  }
};

}  // namespace

void PackedLists::add(std::span<const std::uint32_t> ascending) {
  put_varint(bytes, ascending.size());
  std::uint32_t last = 0;
  for (const std::uint32_t place : ascending) put_varint(bytes, place - std::exchange(last, place));
}

std::vector<DrawnRows> PackedLists::unpack() const {
  std::vector<DrawnRows> lists;
  for (ByteReader reader(bytes); reader.remaining() > 0;) {
    std::uint32_t last = 0;
    for (std::uint32_t& place : lists.emplace_back(reader.count(1))) {
      place = last += reader.varint(std::uint64_t{1} << 32, "a list of drawn rows is damaged");
    }
  }
  return lists;
}

std::uint64_t trees_per_batch(const RowPlan& plan, const Coding& coding) {
  std::uint64_t row_bytes = sizeof(Draw) + (plan.weighted ? sizeof(double) : 0);
  for (const FeatureCoding& feature : coding.features) {
    row_bytes += feature.is_wide() ? sizeof(std::uint32_t) : 1;
  }
  const std::uint64_t tree_bytes = row_bytes * (plan.sample_sizes[0] + plan.sample_sizes[1]);
  return std::max<std::uint64_t>(kGatheredBytes / tree_bytes, 1);
}

BatchDraws draw_batch(const RowPlan& plan, std::uint64_t first_tree, std::uint64_t trees,
                      Job& job) {
  BatchDraws draws = {first_tree, trees, std::vector<PackedLists>(plan.partitions())};
  DrawnRows places;
  for (std::uint64_t tree = first_tree; tree < first_tree + trees; ++tree) {
    job.check();
    Random random(plan.options.seed, Purpose::kBag, tree);
    for (const int label : {0, 1}) {
      const std::vector<std::uint64_t> ranks = draw_class(plan, label, random);
      auto next = ranks.begin();
      for (std::size_t partition = 0; partition < plan.partitions(); ++partition) {
        const std::uint64_t begin = plan.drawable_before(partition, label);
        const std::uint64_t end = plan.drawable_before(partition + 1, label);
        places.clear();
        for (; next != ranks.end() && *next < end; ++next) places.push_back(*next - begin);
        draws.partitions[partition].add(places);
      }
    }
  }
  return draws;
}

std::vector<DrawnRows> rows_drawn_from(const CodedPartition& partition, const BatchDraws& draws) {
  std::vector<DrawnRows> lists = draws.partitions.at(partition.index).unpack();
  std::vector<DrawnRows> bags(draws.trees);
  for (std::size_t tree = 0; tree < bags.size(); ++tree) {
    for (const int label : {0, 1}) {
      for (std::uint32_t& place : lists[2 * tree + label]) place = partition.drawable[label][place];
    }
    std::ranges::merge(lists[2 * tree], lists[2 * tree + 1], std::back_inserter(bags[tree]));
  }
  return bags;
}

GatheredRows gather_drawn(const CodedPartition& partition, const BatchDraws& draws) {
  std::vector<DrawnRows> bags = rows_drawn_from(partition, draws);
  const LabelledRows& all = partition.rows;
  const DrawnUnion drawn(bags, all.labels.size());
  GatheredRows gathered;
  for (const CodeColumn& column : partition.codes) {
    gathered.codes.push_back(column.select(drawn.rows()));
  }
  for (const std::uint32_t row : drawn.rows()) {
    gathered.labels.push_back(all.labels[row]);
    if (!all.weights.empty()) gathered.weights.push_back(all.weights[row]);
  }
  for (DrawnRows& bag : bags) {
    for (std::uint32_t& row : bag) row = drawn.place(row);
    gathered.bags.add(bag);
  }
  return gathered;
}

TreeRange grow_batch(const RowPlan& plan, const Coding& coding, std::uint64_t first_tree,
                     const std::vector<const GatheredRows*>& pieces, Job& job) {
  BatchRows batch;
  for (const GatheredRows* piece : pieces) batch.add(*piece);
  const CodedTable table = unpack_codes(coding.features, batch.codes, batch.rows, job);
  batch.codes = {};

  const std::array class_rows = {plan.drawable_before(plan.partitions(), 0),
                                 plan.drawable_before(plan.partitions(), 1)};
  const auto weigh = [&](std::size_t tree, std::size_t /*thread*/) {
    return weigh_bag(batch.bags[tree], batch.weights, plan.heaviest_weight, class_rows);
  };
  const TreeOptions options =
      resolve_tree_options(plan.options.forest, coding.kept, plan.options.unlabeled);
  job.begin("growing trees", batch.bags.size());
  return grow_trees(table, {options, batch.bags.size(), first_tree, plan.options.seed}, weigh, job);
}

}  // namespace rocwood::distributed
