// A source's columns as features: those of a model that is to be trained, or of one that is.
#pragma once

#include "data/roles.hpp"

namespace rocwood::reading {

struct NewFeature {
  std::size_t column;
  std::optional<ColumnType> type;  ///< If the user chose it.
  bool increasing = false;
  bool decreasing = false;
};

/// The columns from `first` on that have no role and are not ignored.
std::vector<NewFeature> choose_features(const ColumnRoles& given, const ColumnFinder& finder,
                                        std::span<const RoleColumn> roles, std::size_t first = 0);

Dataset read_training_rows(const Source& source, std::span<const NewFeature> features,
                           std::span<const RoleColumn> roles, Reading& reading);

struct TrainedFeature {
  const Feature* feature;
  std::size_t column;
  ColumnType type;
  const Conventions* trained;
  ColumnConventions own;  ///< Empty unless it is an exception to those.
  KnownLevels levels;

  [[nodiscard]] Column read(const Source& source, Reading& reading);
};

/// Every feature of `schema`, which must outlive them, given the column of each.
std::vector<TrainedFeature> trained_features(const Schema& schema,
                                             std::span<const std::size_t> columns);

/// The schema with the features that these columns lack marked as unused. If they lack most, this
/// is some other table, and the schema is left as it is for matching to refuse.
Schema without_absent(Schema schema, const ColumnFinder& finder);
Schema without_absent(Schema schema, std::span<const std::string> names);

}  // namespace rocwood::reading
