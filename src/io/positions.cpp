// Matching a model's features to the columns of a file that has no header.
#include <unordered_set>

#include "data/values.hpp"
#include "io/table_file.hpp"

namespace rocwood::reading {
namespace {

/// A set of the training file's columns that a file may have kept.
struct Arrangement {
  std::vector<std::string> names;
  std::string_view description;
};

std::vector<Arrangement> arrangements(const Schema& schema) {
  std::unordered_set<std::string_view> features;
  std::vector<std::string> all = schema.conventions.columns;
  for (const Feature& feature : schema.features) {
    features.insert(feature.name);
    if (schema.conventions.columns.empty()) all.push_back(feature.name);
  }
  std::vector<Arrangement> found;
  const auto add = [&](bool label, bool others, std::string_view description) {
    std::vector<std::string> names = all;
    std::erase_if(names, [&](const std::string& name) {
      return !features.contains(name) && !(name == schema.label_column ? label : others);
    });
    const auto is_same = [&](const Arrangement& earlier) { return earlier.names == names; };
    if (std::none_of(found.begin(), found.end(), is_same)) found.push_back({names, description});
  };
  add(true, true, "the training file's columns");
  add(false, true, "the training file's columns without the label");
  add(true, false, "the features and the label");
  add(false, false, "the features alone");
  return found;
}

std::size_t label_position(const Arrangement& arrangement, const Schema& schema) {
  const std::vector<std::string>& names = arrangement.names;
  return std::find(names.begin(), names.end(), schema.label_column) - names.begin();
}

/// Whether each sampled cell of the column is one of the model's classes or is missing.
bool may_hold_labels(const TableFile& file, std::size_t column, const ClassLabels& classes) {
  const std::string positive = label_key(classes.positive);
  const std::string negative = label_key(classes.negative);
  return std::all_of(file.layout.sample.begin(), file.layout.sample.end(), [&](const Record& row) {
    if (column >= row.cells.size() || file.missing.among_text(row.cells[column])) return true;
    const std::string key = label_key(row.cells[column]);
    return key == positive || key == negative;
  });
}

bool place_features_alike(const Arrangement& a, const Arrangement& b, const Schema& schema) {
  const auto differing =
      std::mismatch(a.names.begin(), a.names.end(), b.names.begin(), b.names.end());
  const std::unordered_set<std::string_view> rest(differing.first, a.names.end());
  return std::none_of(schema.features.begin(), schema.features.end(),
                      [&](const Feature& feature) { return rest.contains(feature.name); });
}

}  // namespace

void name_as_in_training(TableFile& file, const Schema& schema, bool needs_label) {
  Layout& layout = file.layout;
  const std::size_t width = layout.names.size();
  std::vector<Arrangement> fitting = arrangements(schema);
  const std::size_t trained_width = fitting[0].names.size();
  const auto has_label = [&](const Arrangement& arrangement) {
    return label_position(arrangement, schema) < arrangement.names.size();
  };
  std::erase_if(fitting, [&](const Arrangement& arrangement) {
    const std::size_t size = arrangement.names.size();
    return size < width || size > width + layout.empty_columns ||
           (needs_label && !has_label(arrangement));
  });
  if (fitting.empty()) {
    throw msg::headerless_width_differs(width, trained_width, needs_label);
  }
  const auto has_odd_labels = [&](const Arrangement& arrangement) {
    return has_label(arrangement) &&
           !may_hold_labels(file, label_position(arrangement, schema), schema.classes);
  };
  if (!std::all_of(fitting.begin(), fitting.end(), has_odd_labels)) {
    std::erase_if(fitting, has_odd_labels);
  } else if (!needs_label) {
    file.notices.push_back(msg::labels_out_of_place(label_position(fitting[0], schema) + 1));
  }
  for (const Arrangement& other : fitting) {
    if (place_features_alike(fitting[0], other, schema)) continue;
    throw msg::headerless_in_doubt(fitting[0].description, other.description, trained_width);
  }
  layout.names = fitting[0].names;
  file.notices.push_back(msg::columns_by_position(fitting[0].description));
}

}  // namespace rocwood::reading
