// The features that a Monitor watches, and the sample of rows that it keeps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/state.hpp"

namespace rocwood::monitoring {

/// The features that have a baseline. Counts, drifts and judges go by a feature's place among them.
struct Watched {
  explicit Watched(const ModelState& model);

  std::vector<std::size_t> places;  ///< In the model's schema.
  Schema schema;                    ///< Of these features alone, as the baseline is.
  Baseline baseline;
};

/// A uniform sample of the rows, by feature. Whether a row is in it depends only on its number and
/// on how many rows there are.
class RowSample {
 public:
  /// Both must outlive it.
  RowSample(const ModelState& model, const Watched& watched);

  /// `table` has the columns of the model's schema.
  void add(const Table& table);

  [[nodiscard]] std::size_t rows() const { return numbers_.size(); }
  [[nodiscard]] const std::vector<double>& cells(std::size_t watched) const {
    return cells_[watched];
  }

  /// The rows as the model can score them.
  [[nodiscard]] Table table() const;

 private:
  /// A feature that the trees read, but that is too rare to be watched.
  struct RareCells {
    std::size_t place;
    double fill = 0;
    std::vector<std::pair<std::uint64_t, double>> entries = {};  // by the row's number
  };

  [[nodiscard]] bool is_in(std::uint64_t number) const;
  void thin();

  const Schema& schema_;
  const Watched& watched_;
  std::size_t most_rows_;
  std::uint64_t seen_ = 0;
  std::uint64_t highest_ticket_ = UINT64_MAX;
  std::vector<std::uint64_t> numbers_;  // of the sampled rows
  std::vector<std::vector<double>> cells_;
  std::vector<RareCells> rare_;
};

/// The column that has these cells of a feature.
Column column_of(const std::vector<double>& cells, const Feature& feature);

}  // namespace rocwood::monitoring
