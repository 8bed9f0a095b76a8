// Forward scores: each period of a table with times, as a model of all earlier rows scores it.
#pragma once

#include <functional>

#include "model/grown.hpp"

namespace rocwood {

/// Grows the same kind of model on any rows.
using Grower = std::function<Grown(const TrainingSet&, Job&)>;

/// Options that grow the same members, and measure no more than that takes.
TrainOptions without_scoring(TrainOptions options);

class Timeline {
 public:
  /// `data` has times, and `set` was prepared from it with these options. All must outlive this.
  Timeline(const Dataset& data, const TrainingSet& set, const TrainOptions& options)
      : data_(data), set_(set), options_(options) {}

  /// The rows before a period, without their times.
  [[nodiscard]] TrainingSet before(std::size_t period, Job& job) const;

  /// Grows a model for each period. With a holdout, `whole` has seen none of the periods, and its
  /// own votes serve for all of them.
  [[nodiscard]] VoteMoments forward_votes(const Grower& grow, VoteMoments whole, Job& job) const;

 private:
  [[nodiscard]] VoteMoments votes_on(std::size_t period, std::span<const std::uint32_t> rows,
                                     const Grower& grow, Job& job) const;

  const Dataset& data_;
  const TrainingSet& set_;
  const TrainOptions& options_;
};

}  // namespace rocwood
