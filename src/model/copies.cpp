// Identical rows are of two kinds. In a table of little variety they are independent draws, and new
// rows will equal them too. Elsewhere they are copies, and a member that has seen one knows all.
//
// A *pattern* is a combination of feature values, known by its hash.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/catalogue/rows.hpp"
#include "base/sort.hpp"
#include "data/sparse_columns.hpp"
#include "model/row_screening.hpp"
#include "stats/intervals.hpp"

namespace rocwood {
namespace {

/// A pattern with a lower expected number of other rows is unexplained when it repeats.
constexpr double kRarePattern = 0.02;
/// One with a higher number has twins anyway, so its rows stay apart even among copies.
constexpr double kCommonPattern = 1;
/// A class has copies if so large a share of it, and so many rows, are unexplained repeats.
constexpr double kCopiedShare = 0.1;
constexpr double kFewestCopies = 8;
/// Copies keep their label. If more of a class shares its patterns with the other, they are
/// natural.
constexpr double kMostMixed = 0.25;
/// Fewer patterns that repeat are usual ones, such as all zeros, however often they do.
constexpr double kFewestPatterns = 5;
/// Measurements do not coincide in so many values that no other pattern has.
constexpr std::size_t kTellingValues = 3;

constexpr std::size_t kColumnBlocks = 8;
constexpr std::size_t kSampledPatterns = 8192;
constexpr std::size_t kHashedRowsPerTask = 1024;
constexpr int kRowBits = 30;

/// A row's hash is the sum of its cells', so that some columns can be taken out again.
std::uint64_t value_hash(std::size_t index, double value) {
  const std::uint64_t bits = std::isnan(value) ? 1 : std::bit_cast<std::uint64_t>(value + 0.0);
  return Random::mix(bits + (index + 1) * 0x9e3779b97f4a7c15);
}

std::uint64_t cell_hash(std::span<const Column> columns, std::size_t index, std::size_t row) {
  const Column& column = columns[index];
  return value_hash(index, column.is_categorical() ? column.indexes()[row] : column.number(row));
}

/// Adds to each row with an entry how its hash differs from the fill's, which it returns.
std::uint64_t hash_entries(const Column& column, std::size_t index,
                           std::span<std::uint64_t> hashes) {
  const std::uint64_t fill = value_hash(index, column.fill());
  for_each_entry(column, [&](std::uint32_t row, double value) {
    hashes[row] += value_hash(index, value) - fill;
  });
  return fill;
}

/// Calls visit(rows) for each set of two or more of the rows that have one hash, in rising order.
template <class Visit>
void for_each_equal(std::span<const std::uint32_t> rows, std::span<const std::uint64_t> hashes,
                    Visit visit) {
  std::vector<std::uint64_t> keys;
  keys.reserve(rows.size());
  for (const std::uint32_t row : rows) keys.push_back(hashes[row] << kRowBits | row);
  sort_values(keys);
  std::vector<std::uint32_t> run;
  for (std::size_t first = 0, end = 0; first < keys.size(); first = end) {
    while (end < keys.size() && keys[end] >> kRowBits == keys[first] >> kRowBits) ++end;
    if (end - first == 1) continue;
    run.clear();
    for (std::size_t i = first; i < end; ++i) run.push_back(keys[i] & ((1U << kRowBits) - 1));
    // A key holds only a part of the hash.
    for (std::span rest(run); rest.size() > 1;) {
      const auto is_same = [&, hash = hashes[rest[0]]](auto row) { return hashes[row] == hash; };
      const auto others = std::ranges::all_of(rest, is_same)
                              ? rest.end()
                              : std::stable_partition(rest.begin(), rest.end(), is_same);
      const auto same = static_cast<std::size_t>(others - rest.begin());
      if (same > 1) visit(rest.first(same));
      rest = rest.subspan(same);
    }
  }
}

/// The rows of one pattern that repeats.
struct Repeated {
  std::vector<std::uint32_t> rows;
  std::array<double, 2> by_label = {};
  double expected_twins = 0;
  std::size_t own_values = 0;  ///< Those that no other pattern has in the same column.
};

/// It hashes ever more columns, of only those rows that still have a twin. Most tables need few.
std::vector<Repeated> find_repeats(std::span<const Column> columns,
                                   std::span<const std::uint8_t> labels, Job& job) {
  std::vector<std::uint64_t> hashes(labels.size());
  std::vector<std::uint32_t> open;
  for (std::uint32_t row = 0; row < labels.size(); ++row) {
    if (labels[row] != kLeftOut) open.push_back(row);
  }
  for (std::size_t first = 0; first < columns.size() && !open.empty();) {
    const std::size_t end = std::min(4 * std::max<std::size_t>(first, 1), columns.size());
    std::vector<std::size_t> dense;
    std::uint64_t fills = 0;
    for (std::size_t j = first; j < end; ++j) {
      if (columns[j].is_sparse()) {
        fills += hash_entries(columns[j], j, hashes);
      } else {
        dense.push_back(j);
      }
    }
    for (std::size_t i = 0; fills != 0 && i < open.size(); ++i) hashes[open[i]] += fills;
    job.parallel_for(pieces(open.size(), kHashedRowsPerTask), [&](std::size_t task, std::size_t) {
      job.check();
      const std::size_t last = std::min((task + 1) * kHashedRowsPerTask, open.size());
      for (const std::size_t j : dense) {
        for (std::size_t i = task * kHashedRowsPerTask; i < last; ++i) {
          hashes[open[i]] += cell_hash(columns, j, open[i]);
        }
      }
    });
    first = end;
    if (first == columns.size()) break;
    std::vector<bool> has_twin(labels.size());
    for_each_equal(open, hashes, [&](std::span<const std::uint32_t> rows) {
      for (const std::uint32_t row : rows) has_twin[row] = true;
    });
    std::erase_if(open, [&](std::uint32_t row) { return !has_twin[row]; });
  }
  std::vector<Repeated> repeats;
  for_each_equal(open, hashes, [&](std::span<const std::uint32_t> rows) {
    Repeated& repeated = repeats.emplace_back(Repeated{{rows.begin(), rows.end()}});
    for (const std::uint32_t row : rows) ++repeated.by_label[labels[row]];
  });
  return repeats;
}

double count_equal(const std::vector<std::uint64_t>& sorted, std::uint64_t key) {
  const auto [first, end] = std::equal_range(sorted.begin(), sorted.end(), key);
  return static_cast<double>(end - first);
}

/// What some neighbouring columns say of each pattern that repeats.
struct ColumnBlock {
  std::vector<std::uint64_t> hashes;  ///< Of these columns, for every pattern.
  std::vector<double> joint;          ///< The chance of its values, if the columns are independent.
  std::vector<double> rarest;         ///< The chance of its rarest value, however they depend.
  std::vector<std::size_t> own_values;
  std::vector<double> near = {};  ///< How many patterns differ from it in only these columns.
};

/// Measures one column after another. `patterns` has a row of each, and begins with the `repeats`
/// that repeat.
class BlockMeasurer {
 public:
  BlockMeasurer(std::span<const Column> columns, std::span<const std::uint32_t> patterns,
                std::size_t repeats)
      : columns_(columns),
        patterns_(patterns),
        step_(pieces(patterns.size(), kSampledPatterns)),
        sampled_(static_cast<double>(pieces(patterns.size(), step_))),
        block_{std::vector<std::uint64_t>(patterns.size()), std::vector(repeats, 1.0),
               std::vector(repeats, 1.0), std::vector<std::size_t>(repeats)} {}

  void add(std::size_t index, Job& job) {
    if (columns_[index].is_sparse() && add_entries(index)) return;
    job.check();
    cells_.clear();
    for (std::size_t i = 0; i < patterns_.size(); ++i) {
      cells_.emplace_back(i, cell_hash(columns_, index, patterns_[i]));
    }
    sample_cells();
    add_cells(0, 1);
  }

  ColumnBlock finish() {
    for (std::uint64_t& hash : block_.hashes) hash += fills_.hash;
    for (double& joint : block_.joint) joint *= fills_.joint;
    for (double& rarest : block_.rarest) rarest = std::min(rarest, fills_.rarest);
    return std::move(block_);
  }

 private:
  static constexpr std::uint32_t kNoPattern = UINT32_MAX;

  /// Every pattern is taken to have the fill, and those with an entry are corrected. That needs a
  /// fill which is commoner than all entries, and it says whether it was.
  bool add_entries(std::size_t index) {
    const Column& column = columns_[index];
    if (pattern_of_row_.empty()) {
      pattern_of_row_.assign(column.rows(), kNoPattern);
      for (std::uint32_t i = 0; i < patterns_.size(); ++i) pattern_of_row_[patterns_[i]] = i;
    }
    cells_.clear();
    for_each_entry(column, [&](std::uint32_t row, double value) {
      if (pattern_of_row_[row] == kNoPattern) return;
      cells_.emplace_back(pattern_of_row_[row], value_hash(index, value));
    });
    sample_cells();
    const double filled = sampled_ - static_cast<double>(sample_.size());
    if (2 * filled <= sampled_ + 1) return false;
    const std::uint64_t fill = value_hash(index, column.fill());
    const double chance = filled / sampled_;
    fills_ = {fills_.hash + fill, fills_.joint * chance, std::min(fills_.rarest, chance)};
    add_cells(fill, chance);
    return true;
  }

  void sample_cells() {
    sample_.clear();
    for (const auto& [pattern, hash] : cells_) {
      if (pattern % step_ == 0) sample_.push_back(hash);
    }
    sort_values(sample_);
  }

  void add_cells(std::uint64_t fill, double chance_of_fill) {
    for (const auto& [i, hash] : cells_) {
      block_.hashes[i] += hash - fill;
      if (i >= block_.joint.size()) continue;
      const double equal = std::max(count_equal(sample_, hash), 1.0);
      block_.own_values[i] += equal == 1 ? 1 : 0;
      block_.joint[i] *= equal / sampled_ / chance_of_fill;
      block_.rarest[i] = std::min(block_.rarest[i], equal / sampled_);
    }
  }

  std::span<const Column> columns_;
  std::span<const std::uint32_t> patterns_;
  std::size_t step_;
  double sampled_;
  ColumnBlock block_;
  struct {
    std::uint64_t hash = 0;
    double joint = 1;
    double rarest = 1;
  } fills_;
  std::vector<std::uint32_t> pattern_of_row_;
  std::vector<std::pair<std::uint32_t, std::uint64_t>> cells_;  // patterns, and their hashes
  std::vector<std::uint64_t> sample_;
};

ColumnBlock measure_block(std::span<const Column> columns, std::size_t block, std::size_t blocks,
                          std::span<const std::uint32_t> patterns, std::size_t repeats, Job& job) {
  BlockMeasurer measurer(columns, patterns, repeats);
  const std::size_t end = columns.size() * (block + 1) / blocks;
  for (std::size_t j = columns.size() * block / blocks; j < end; ++j) measurer.add(j, job);
  return measurer.finish();
}

/// How many other rows chance would give a pattern: if all columns were independent or, since they
/// seldom are, from the patterns that differ from it in only one block of columns.
void expect_twins(std::span<const Column> columns, std::span<const std::uint8_t> labels,
                  std::span<Repeated> repeats, Job& job) {
  std::vector<std::uint32_t> patterns;
  std::vector<bool> is_repeated(labels.size());
  for (const Repeated& repeated : repeats) {
    patterns.push_back(repeated.rows[0]);
    for (const std::uint32_t row : repeated.rows) is_repeated[row] = true;
  }
  for (std::uint32_t row = 0; row < labels.size(); ++row) {
    if (labels[row] != kLeftOut && !is_repeated[row]) patterns.push_back(row);
  }
  std::vector<ColumnBlock> blocks(std::min(columns.size(), kColumnBlocks));
  job.parallel_for(blocks.size(), [&](std::size_t block, std::size_t /*worker*/) {
    blocks[block] = measure_block(columns, block, blocks.size(), patterns, repeats.size(), job);
  });

  std::vector<std::uint64_t> whole(patterns.size());
  for (Repeated& repeated : repeats) repeated.expected_twins = static_cast<double>(patterns.size());
  for (const ColumnBlock& block : blocks) {
    for (std::size_t i = 0; i < whole.size(); ++i) whole[i] += block.hashes[i];
    for (std::size_t i = 0; i < repeats.size(); ++i) {
      repeats[i].expected_twins *= block.joint[i];
      repeats[i].own_values += block.own_values[i];
    }
  }
  job.parallel_for(blocks.size(), [&](std::size_t index, std::size_t /*worker*/) {
    ColumnBlock& block = blocks[index];
    std::vector<std::uint64_t> others = whole;
    for (std::size_t i = 0; i < whole.size(); ++i) others[i] -= block.hashes[i];
    sort_values(others);
    block.near.resize(repeats.size());
    for (std::size_t i = 0; i < repeats.size(); ++i)
      block.near[i] = count_equal(others, whole[i] - block.hashes[i]) - 1;
  });
  for (const ColumnBlock& block : blocks) {
    for (std::size_t i = 0; i < repeats.size(); ++i) {
      repeats[i].expected_twins =
          std::max(repeats[i].expected_twins, block.near[i] * block.rarest[i]);
    }
  }
}

/// Independent draws from patterns of unequal chances give more single rows than pairs, and more
/// triples and beyond than the Poisson law that fits those two. Copying gives no such tail.
bool repeats_as_draws_do(std::span<const Repeated> repeats, double rows, int label) {
  double singles = rows;
  double pairs = 0;
  double larger = 0;
  for (const Repeated& repeated : repeats) {
    const double count = repeated.by_label[label];
    if (count < 2) continue;
    singles -= count;
    ++(count == 2 ? pairs : larger);
  }
  if (pairs + larger < kFewestPatterns) return singles > pairs + larger;
  if (2 * singles <= 3 * pairs || 4 * pairs < larger) return false;
  const double rate = 2 * pairs / singles;
  const double by_poisson = singles / rate * (std::expm1(rate) - rate - rate * rate / 2);
  return larger > portable(2 * by_poisson + 1);
}

/// Whether unexplained repeats make up much of the class, and keep to it as copies do.
bool is_copied(std::span<const Repeated> repeats, const RowCounts& counts, std::size_t columns,
               int label) {
  double extra = 0;
  double patterns = 0;
  double telling = 0;
  std::array<double, 2> mixed = {};
  for (const Repeated& repeated : repeats) {
    if (repeated.expected_twins >= kRarePattern) continue;
    for (const int side : {0, 1}) {
      mixed[side] += repeated.by_label[1 - side] > 0 ? repeated.by_label[side] : 0;
    }
    if (repeated.by_label[label] < 2) continue;
    extra += repeated.by_label[label] - 1;
    patterns += 1;
    telling += repeated.own_values >= std::min(kTellingValues, columns) ? 1 : 0;
  }
  const auto rows = [&](int side) { return static_cast<double>(counts.rows[side]); };
  if (extra < std::max(kFewestCopies, kCopiedShare * rows(label))) return false;
  if (mixed[0] > kMostMixed * rows(0) || mixed[1] > kMostMixed * rows(1)) return false;
  return telling >= std::max(kFewestPatterns, patterns / 2) ||
         !repeats_as_draws_do(repeats, rows(label), label);
}

bool has_copies(std::span<const Column> columns, const LabelledRows& rows,
                std::span<Repeated> repeats, Job& job) {
  const RowCounts counts = count_rows({rows.labels});
  double extra = 0;
  for (const Repeated& repeated : repeats) extra += static_cast<double>(repeated.rows.size() - 1);
  const auto smaller = static_cast<double>(std::min(counts.rows[0], counts.rows[1]));
  if (extra < std::max(kFewestCopies, kCopiedShare * smaller)) return false;
  expect_twins(columns, rows.labels, repeats, job);
  return is_copied(repeats, counts, columns.size(), 0) ||
         is_copied(repeats, counts, columns.size(), 1);
}

/// Joins the groups that share a pattern. A row without a group is one of its own.
void join_groups(std::span<const Repeated> repeats, LabelledRows& rows) {
  rows.groups_are_copies = rows.groups.empty();
  if (rows.groups.empty()) {
    rows.groups.resize(rows.labels.size());
    std::iota(rows.groups.begin(), rows.groups.end(), 0);
  }
  JoinedGroups joined(rows.labels.size());
  for (const Repeated& repeated : repeats) {
    for (const std::uint32_t row : repeated.rows)
      joined.join(rows.groups[repeated.rows[0]], rows.groups[row]);
  }
  rows.groups = joined.renumber(std::move(rows.groups));
}

double share_of_tied_pairs(std::span<const Repeated> repeats, const LabelledRows& rows) {
  const auto [negatives, positives] = count_rows({rows.labels}).rows;
  double pairs = 0;
  for (const Repeated& repeated : repeats) pairs += repeated.by_label[0] * repeated.by_label[1];
  return pairs / static_cast<double>(negatives) / static_cast<double>(positives);
}

}  // namespace

std::optional<Notice> keep_copies_together(std::span<const Column> columns, Copies choice,
                                           LabelledRows& rows, Job& job) {
  if (columns.empty()) return std::nullopt;
  std::vector<Repeated> repeats = find_repeats(columns, rows.labels, job);
  std::erase_if(repeats, [&](const Repeated& each) {
    const auto with_first = [&](auto row) { return rows.groups[row] == rows.groups[each.rows[0]]; };
    return !rows.groups.empty() && std::ranges::all_of(each.rows, with_first);
  });
  if (repeats.empty()) return std::nullopt;
  const bool all = choice == Copies::kTogether;
  const bool found = !all && has_copies(columns, rows, repeats, job);
  const auto first_tie = std::partition(repeats.begin(), repeats.end(), [&](const Repeated& each) {
    return all || (found && each.expected_twins < kCommonPattern);
  });
  const std::span<const Repeated> ties(first_tie, repeats.end());
  const auto copied = std::span<const Repeated>(repeats).first(repeats.size() - ties.size());
  rows.tied_pairs = share_of_tied_pairs(ties, rows);
  if (copied.empty()) return std::nullopt;

  std::uint64_t copies = 0;
  std::uint64_t positives = 0;
  for (const Repeated& repeated : copied) {
    copies += repeated.rows.size() - 1;
    positives += static_cast<std::uint64_t>(repeated.by_label[1]) - rows.labels[repeated.rows[0]];
  }
  if (choice == Copies::kApart) return msg::copies_apart(copies, positives);
  join_groups(copied, rows);
  rows.copies = copies;
  return all ? msg::identical_rows_together(copies) : msg::copies_together(copies, positives);
}

}  // namespace rocwood
