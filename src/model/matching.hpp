// Finds a model's features among the columns of a table.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/state.hpp"

namespace rocwood {

class MatchedColumns {
 public:
  /// Throws DataError for a feature that is absent, named twice, or text where numbers belong.
  /// Both arguments must outlive this.
  MatchedColumns(const ModelState& model, const Table& table);

  /// One for each input of the ensemble.
  [[nodiscard]] std::span<InputColumn> inputs() { return inputs_; }

  /// After scoring, adds the cells that training had not seen the like of.
  void add_to(Surprises& surprises) const;

 private:
  const Column& as_kind(const Column& column, const Feature& feature);

  const ModelState& model_;
  std::vector<InputColumn> inputs_;
  std::vector<std::unique_ptr<Column>> converted_;
};

}  // namespace rocwood
