#include "scoring/contributions.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <utility>

#include "scoring/walker.hpp"

namespace rocwood {
namespace {

/// Rows are coded in blocks of about so many cells, or of one tile if that is more.
constexpr std::size_t kExplainedCells = 1 << 18;
/// Enough that loading each tree anew for each block takes little of the time.
constexpr std::size_t kMostExplainedRows = 512;
/// A tree of one feature with more nodes than this is quicker to walk row by row.
constexpr std::size_t kFewNodesOfTerm = 31;

std::size_t rows_that_fit(const Ensemble& ensemble, std::size_t most) {
  const std::size_t tiles = kExplainedCells / kShapRows / (ensemble.width() + 1);
  return std::clamp(tiles * kShapRows, kShapRows, most);
}

bool is_long_term(const Tree& tree) {
  const auto is_alike = [&](const Node& node) {
    return node.is_leaf() || node.feature == tree.nodes[0].feature;
  };
  return tree.nodes.size() > kFewNodesOfTerm && std::ranges::all_of(tree.nodes, is_alike);
}

/// As a part's link gives it, which unlike std::exp is the same on every processor.
double vote_of_logit(double logit) {
  constexpr double kSumsError = 1e-6;  // so that a whole number of units is not rounded down
  const double units = std::clamp(logit, -kLargestLogit, kLargestLogit) * kUnitLogit;
  return logistic_vote(static_cast<std::int64_t>(std::floor(units + kSumsError))) * kVoteUnit;
}

/// The mean slope of the link over a move from the base.
double slope_of_link(double base, double move) {
  constexpr double kShortMove = 1.0 / 16;  // over which rounding would show
  if (std::abs(move) > kShortMove) return (vote_of_logit(base + move) - vote_of_logit(base)) / move;
  const double vote = vote_of_logit(base + move / 2);
  return vote * (1 - vote);
}

void share_out(double wanted, std::span<double> values) {
  double sum = 0;
  double sizes = 0;
  for (const double value : values) {
    sum += value;
    sizes += std::abs(value);
  }
  if (sizes == 0) return;
  for (double& value : values) value += (wanted - sum) * (std::abs(value) / sizes);
}

}  // namespace

/// The codes of some rows, feature after feature.
class CodedRun {
 public:
  CodedRun(const Ensemble& ensemble, std::size_t most_rows)
      : ensemble_(ensemble),
        // An odd number of cache lines keeps the features from competing for one set.
        stride_(pieces(most_rows, kShapRows) * kShapRows + 16),
        codes_(ensemble.width() * stride_, kMissingCode) {}

  void load(std::span<InputColumn> columns, std::size_t first, std::size_t count) {
    for (std::size_t place = 0; place < ensemble_.width(); ++place) {
      code_input(ensemble_, columns, place, first, {&codes_[place * stride_], count});
    }
  }

  [[nodiscard]] const Node& child(const Tree& tree, const Node& split, std::size_t row) const {
    const std::uint32_t code = codes_[split.feature * stride_ + row];
    return tree.child(split, code, code >= kUnseenCode);
  }

  [[nodiscard]] const std::uint32_t* data() const { return codes_.data(); }
  [[nodiscard]] std::size_t stride() const { return stride_; }

 private:
  const Ensemble& ensemble_;
  std::size_t stride_;
  std::vector<std::uint32_t> codes_;
};

/// One thread's block of rows. Its sums lie tile after tile, each as a kernel takes them.
class Contributions::Explaining {
 public:
  Explaining(const Contributions& all, std::size_t most_rows)
      : all_(all),
        width_(all.ensemble_.width()),
        codes_(all.ensemble_, most_rows),
        shap_(width_),
        values_(all.ensemble_.inputs.size()) {
    for (const DerivedInput& input : all.ensemble_.derived) {
      auto& places = sources_.emplace_back(sources_of(input.derivation.feature()));
      for (std::uint32_t& place : places) place = all.ensemble_.place_of(place);
    }
  }

  void run(std::span<InputColumn> columns, std::size_t first, std::size_t count, Job& job) {
    count_ = count;
    codes_.load(columns, first, count);
    sums_.assign(pieces(count, kShapRows) * kShapRows * width_, 0);
    auto counted = all_.trees_.begin();
    for (std::size_t part = 0; part < all_.parts_.size(); ++part) {
      const bool logistic = all_.is_logistic(part);
      if (logistic) logits_.assign(sums_.size(), 0);
      for (; counted != all_.trees_.end() && counted->part == part; ++counted) {
        add_tree(*counted, logistic ? logits_ : sums_, job);
        job.advance(count);
      }
      if (logistic) add_logits(part);
    }
  }

  std::span<double> values_of(std::size_t row) {
    for (std::size_t place = 0; place < values_.size(); ++place) {
      values_[place] = sums_[at(row, place)];
    }
    for (std::size_t index = 0; index < sources_.size(); ++index) {
      const double value = sums_[at(row, values_.size() + index)];
      for (const std::uint32_t place : sources_[index]) {
        values_[place] += value / static_cast<double>(sources_[index].size());
      }
    }
    return values_;
  }

 private:
  [[nodiscard]] std::size_t at(std::size_t row, std::size_t place) const {
    return (row / kShapRows * width_ + place) * kShapRows + row % kShapRows;
  }

  void add_tree(const CountedTree& counted, std::vector<double>& sums, Job& job) {
    const Tree& tree = *counted.tree;
    const LeafScale scale = all_.scale_of(counted.part);
    job.check();
    if (tree.nodes[0].is_leaf()) return;
    if (is_long_term(tree)) {
      for (std::size_t row = 0; row < count_; ++row) {
        const Node* node = tree.nodes.data();
        while (!node->is_leaf()) node = &codes_.child(tree, *node, row);
        sums[at(row, tree.nodes[0].feature)] += scale.of(*node) - counted.mean;
      }
      return;
    }
    shap_.load(tree, left_shares(counted), scale);
    for (std::size_t row = 0; row < count_; row += kShapRows) {
      shap_.add(codes_.data() + row, codes_.stride(), std::min(kShapRows, count_ - row),
                &sums[at(row, 0)]);
    }
  }

  void add_logits(std::size_t part) {
    for (std::size_t row = 0; row < count_; ++row) {
      double move = 0;
      for (std::size_t place = 0; place < width_; ++place) move += logits_[at(row, place)];
      const double factor = all_.parts_[part].share * slope_of_link(all_.means_[part], move);
      for (std::size_t place = 0; place < width_; ++place) {
        sums_[at(row, place)] += factor * logits_[at(row, place)];
      }
    }
  }

  const Contributions& all_;
  std::size_t width_;
  std::size_t count_ = 0;
  CodedRun codes_;
  ShapTree shap_;
  std::vector<std::vector<std::uint32_t>> sources_;  // of each derived feature, among the inputs
  std::vector<double> sums_;
  std::vector<double> logits_;  // those of one part of boosters
  std::vector<double> values_;
};

Contributions::Contributions(const Ensemble& ensemble, std::vector<PartSample> parts)
    : ensemble_(ensemble), parts_(std::move(parts)) {
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    for (const Member& member : parts_[part].members) {
      for (const Tree& tree : member.trees) trees_.push_back({&tree, part});
    }
  }
  const auto has_cover = [](const Node& node) { return node.is_leaf() && node.cover > 0; };
  has_covers_ = trees_.empty() || std::ranges::any_of(trees_[0].tree->nodes, has_cover);
  find_means();
}

LeafScale Contributions::scale_of(std::size_t part) const {
  const auto members = static_cast<double>(parts_[part].members.size());
  if (is_logistic(part)) return {kNoStep, kLogitUnit / members};
  return {0, kVoteUnit * parts_[part].share / members};
}

std::vector<double> Contributions::left_shares(const CountedTree& counted) {
  const std::vector<Node>& nodes = counted.tree->nodes;
  const std::vector<std::uint64_t> own = counted.tree->covers(1);
  std::vector<double> shares(nodes.size());
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    if (nodes[index].is_leaf()) continue;
    // Where no row of a background comes, the tree's own covers must do.
    const bool reached = !counted.background.empty() && counted.background[index] > 0;
    const std::vector<std::uint64_t>& covers = reached ? counted.background : own;
    shares[index] =
        static_cast<double>(covers[nodes[index].left]) / static_cast<double>(covers[index]);
  }
  return shares;
}

void Contributions::find_means() {
  means_.assign(parts_.size(), 0);
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    const LeafScale scale = scale_of(part);
    for (const Member& member : parts_[part].members) {
      means_[part] += (member.start - scale.zero) * scale.unit;
    }
  }
  for (CountedTree& counted : trees_) {
    const std::vector<Node>& nodes = counted.tree->nodes;
    const LeafScale scale = scale_of(counted.part);
    // Each node's mean takes the place of its share.
    std::vector<double> means = left_shares(counted);
    for (std::size_t index = nodes.size(); index-- > 0;) {
      const Node& node = nodes[index];
      means[index] = node.is_leaf() ? scale.of(node)
                                    : means[node.left + 1] +
                                          means[index] * (means[node.left] - means[node.left + 1]);
    }
    means_[counted.part] += counted.mean = means[0];
  }
}

double Contributions::base_value() const {
  double base = 0;
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    base += is_logistic(part) ? parts_[part].share * vote_of_logit(means_[part]) : means_[part];
  }
  return base;
}

void Contributions::add_background(std::span<InputColumn> columns, std::size_t rows, Job& job) {
  if (rows == 0) return;
  const std::size_t size = rows_that_fit(ensemble_, kRowsCodedAtOnce);
  CodedRun codes(ensemble_, size);
  // An interrupted call must leave the counts as they were.
  std::vector<std::vector<std::uint64_t>> counts(trees_.size());
  for (std::size_t i = 0; i < trees_.size(); ++i) {
    counts[i] = trees_[i].background;
    counts[i].resize(trees_[i].tree->nodes.size());
  }
  job.begin("counting the background", rows);
  for (std::size_t first = 0; first < rows; first += size) {
    const std::size_t count = std::min(size, rows - first);
    codes.load(columns, first, count);
    job.parallel_for(trees_.size(), [&](std::size_t index, std::size_t /*worker*/) {
      job.check();
      const Tree& tree = *trees_[index].tree;
      counts[index][0] += count;
      for (std::size_t row = 0; row < count; ++row) {
        for (const Node* node = tree.nodes.data(); !node->is_leaf();) {
          node = &codes.child(tree, *node, row);
          ++counts[index][node - tree.nodes.data()];
        }
      }
    });
    job.advance(count);
  }
  for (std::size_t i = 0; i < trees_.size(); ++i) trees_[i].background = std::move(counts[i]);
  has_covers_ = true;
  find_means();
}

void Contributions::explain(std::span<InputColumn> columns, std::size_t rows,
                            std::span<const double> scores, Job& job, const Visit& visit) const {
  if (rows == 0) return;
  // Every thread gets as many blocks, in which half a tile takes half the time.
  const std::size_t most = rows_that_fit(ensemble_, kMostExplainedRows);
  const std::size_t blocks = pieces(pieces(rows, most), job.threads()) * job.threads();
  const std::size_t size = pieces(pieces(rows, blocks), kShapRows / 2) * (kShapRows / 2);
  bool rounds = false;
  for (std::size_t part = 0; part < parts_.size(); ++part) rounds |= is_logistic(part);
  const double base = base_value();

  std::vector<std::unique_ptr<Explaining>> workers(job.threads());
  job.begin("explaining", rows * trees_.size());
  job.parallel_for(pieces(rows, size), [&](std::size_t block, std::size_t worker) {
    if (!workers[worker]) workers[worker] = std::make_unique<Explaining>(*this, size);
    const std::size_t first = block * size;
    const std::size_t count = std::min(size, rows - first);
    workers[worker]->run(columns, first, count, job);
    for (std::size_t row = 0; row < count; ++row) {
      const std::span<double> values = workers[worker]->values_of(row);
      if (rounds && !scores.empty()) share_out(scores[first + row] - base, values);
      visit(first + row, values, worker);
    }
  });
}

}  // namespace rocwood
