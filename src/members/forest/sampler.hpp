// Which rows each tree gets.
//
// A sampler draws *units* from *strata*. A unit is a row or, with groups, a group. The bootstrap
// has one stratum; per-class sampling (Elias) has one for each class.
//
// A per-class sample is often far smaller than one group's rows of the common class. So with groups
// it has two stages: a tree draws most of the groups, and then its rows from among theirs.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "base/random.hpp"
#include "members/bag.hpp"
#include "members/growth.hpp"
#include "rocwood/options.hpp"

namespace rocwood {

/// kAuto settled for these options.
Sampling resolve_sampling(const ForestOptions& options, bool unlabeled);

/// The rows that trees may draw.
struct DrawableClasses {
  std::array<std::uint64_t, 2> rows;  ///< By label.
  ClassLabels classes;
  bool beside_holdout;
};

/// The rows of a class in each per-class sample. Throws DataError as Sampler does.
std::uint64_t class_sample_size(const DrawableClasses& drawable, int label,
                                const ForestOptions& options, bool needs_oob);

/// Calls take(place) for each of so many draws from the places below `count`.
template <class IsTaken, class Take>
void draw_places(Random& random, std::size_t count, std::size_t draws, bool replace,
                 const IsTaken& is_taken, const Take& take) {
  if (replace) {
    for (; draws > 0; --draws) take(random.below(count));
    return;
  }
  // Floyd's algorithm takes time in proportion to the draws, not the places.
  for (std::size_t last = count - draws; last < count; ++last) {
    const std::size_t place = random.below(last + 1);
    take(is_taken(place) ? last : place);
  }
}

/// The bag of draws whose weights are, so far, how often each row was drawn. `heaviest` is the
/// largest of all `weights`, or 0 when all rows weigh the same.
Bag weigh_bag(std::span<Draw> draws, std::span<const double> weights, double heaviest,
              std::array<std::uint64_t, 2> class_rows);

class Sampler {
 public:
  /// One thread's working memory.
  class Scratch {
    friend Sampler;
    Buffer<std::uint8_t> row_counts_;
    std::vector<std::uint32_t> unit_counts_;  // with groups, as are the next two
    std::vector<std::uint32_t> row_times_;
    std::array<std::vector<std::uint32_t>, 2> pools_;
    Buffer<Draw> draws_;
  };

  /// Throws DataError if a class is too small for its sample, or if `needs_oob` and a sample size
  /// that was asked for takes the whole class. The spans of `rows` must outlive the sampler.
  Sampler(const TrainingRows& rows, const ForestOptions& options, Sampling sampling, bool needs_oob,
          std::uint64_t seed);

  /// The bag of the tree with this number, valid until `scratch` is used again. `in_bag` gets the
  /// rows that the tree may not vote on: those it drew, and all others of their groups.
  Bag draw(std::uint64_t tree, Scratch& scratch, RowBits in_bag) const;

  [[nodiscard]] const TrainingRows& rows() const { return rows_; }
  /// Rows per tree by label: on average in a bootstrap, and at most in a per-class sample.
  [[nodiscard]] const std::array<std::uint64_t, 2>& sample_sizes() const { return sample_sizes_; }

 private:
  struct Stratum {
    std::vector<std::uint32_t> units;
    std::size_t draws = 0;
  };

  [[nodiscard]] bool is_drawable(std::size_t row) const;
  [[nodiscard]] std::span<const std::uint32_t> rows_of(std::uint32_t group) const;
  void index_groups();
  void list_rows();
  void list_groups();
  void find_heaviest_weight();
  void size_class_strata(const ForestOptions& options, bool needs_oob);
  void stratify_groups();
  template <class Take, class IsTaken>
  void draw_units(Random& random, bool replace, const Take& take, const IsTaken& is_taken) const;
  template <class Times>
  std::span<Draw> list_draws(RowBits in_bag, std::size_t most, Scratch& scratch,
                             const Times& times) const;
  std::span<Draw> draw_rows_once(Random random, Scratch& scratch, RowBits in_bag) const;
  std::span<Draw> draw_rows_with_repeats(Random random, Scratch& scratch, RowBits in_bag) const;
  std::span<Draw> draw_groups(Random random, Scratch& scratch, RowBits in_bag) const;
  std::span<Draw> draw_within_groups(Random random, Scratch& scratch, RowBits in_bag) const;
  [[nodiscard]] Bag weigh(std::span<Draw> draws) const {
    return weigh_bag(draws, rows_.weights, heaviest_weight_, class_rows_);
  }

  TrainingRows rows_;
  std::uint64_t seed_;
  bool replace_;
  std::vector<Stratum> strata_;
  std::size_t units_ = 0;
  std::array<std::uint64_t, 2> sample_sizes_ = {};
  std::array<std::uint64_t, 2> class_rows_ = {};
  double heaviest_weight_ = 0;               // 0 when all rows weigh the same
  std::vector<std::uint32_t> group_starts_;  // into rows_by_group_
  std::vector<std::uint32_t> rows_by_group_;
};

}  // namespace rocwood
