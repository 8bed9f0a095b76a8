// Reading the features that a model was trained on.
#pragma once

#include <string>
#include <vector>

#include "io/columns.hpp"
#include "io/layout.hpp"

namespace rocwood::reading {

/// What a file for this model is expected to have.
Expected expected_by(const Schema& schema);

class FeatureReader {
 public:
  /// Finds the features, and throws DataError if one is absent. Where the model's have no names,
  /// they are the columns not marked in `has_other_use`, in order.
  FeatureReader(TableFile& file, const Schema& schema, const std::vector<bool>& has_other_use);

  /// How to read each column of the file for the features' sake.
  [[nodiscard]] std::vector<Form> forms() const;

  [[nodiscard]] std::vector<Column> columns(const std::vector<RawColumn>& raw) const;

 private:
  struct Input {
    std::string name;
    std::size_t column;
    Form form;
    KnownLevels levels;
  };

  void settle_forms();

  TableFile& file_;
  std::vector<Input> inputs_;
};

}  // namespace rocwood::reading
