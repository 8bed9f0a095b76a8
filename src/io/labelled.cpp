#include "io/labelled.hpp"

#include "io/labels.hpp"

namespace rocwood::reading {
namespace {

std::size_t find_label(const std::string& label, const ColumnFinder& finder, const Layout& layout) {
  if (!label.empty()) return finder.given(label, "--label");
  if (layout.format == FileFormat::kArff) return layout.names.size() - 1;
  if (layout.format == FileFormat::kLibsvm) return 0;
  throw OptionError("name the column that holds the classes with --label");
}

/// Column by column, so that no more than one is held twice.
void drop_other_classes(Dataset& data, std::vector<Column>& features, TableFile& file) {
  const auto dropped =
      static_cast<std::size_t>(std::count(data.labels.begin(), data.labels.end(), kOtherClass));
  if (dropped == 0) return;
  std::vector<std::uint32_t> kept;
  for (std::uint32_t row = 0; row < data.labels.size(); ++row) {
    if (data.labels[row] != kOtherClass) kept.push_back(row);
  }
  for (Column& column : features) {
    file.job.check();
    column = column.select(kept);
  }
  data = data.select(kept);
  data.source_rows = std::move(kept);
  file.remarks.note(fmt::format("left out {} of neither class", counted(dropped, "row")));
}

}  // namespace

RoleColumns::RoleColumns(const ColumnRoles& roles, TableFile& file) : roles_(roles), file_(file) {
  const ColumnFinder finder(file.layout);
  label_ = find_label(roles.label, finder, file.layout);
  if (!roles.groups.empty()) groups_ = finder.given(roles.groups, "--groups");
  if (!roles.weights.empty()) weights_ = finder.given(roles.weights, "--weights");
  if (groups_ == label_ || weights_ == label_) {
    throw DataError(fmt::format("column {} is the label, so it cannot also be {}",
                                quote(file.layout.names[label_]),
                                groups_ == label_ ? "--groups" : "--weights"));
  }
}

void RoleColumns::request(std::vector<Form>& forms) {
  if (weights_) {
    std::vector<bool> wanted(forms.size());
    wanted[*weights_] = true;
    weight_form_ = file_.numeric_form(*weights_, file_.survey(wanted)[*weights_], Kind::kNumber);
    weight_form_.weight = true;
    forms[*weights_] = forms[*weights_].kind == Kind::kSkip ? weight_form_ : Form{Kind::kText};
  }
  forms[label_] = {Kind::kText};
  if (groups_) forms[*groups_] = {Kind::kText};
}

Dataset RoleColumns::complete(std::vector<Column> features, std::vector<RawColumn> raw,
                              const ClassLabels* trained) const {
  const std::vector<std::string>& names = file_.layout.names;
  Labels labels = labels_from(raw[label_], names[label_], roles_, trained, file_);
  Dataset data = {.features = {},
                  .labels = std::move(labels.rows),
                  .classes = labels.classes,
                  .label_column = names[label_]};
  if (groups_) {
    data.groups_column = names[*groups_];
    data.groups = groups_from(raw[*groups_], data.groups_column, file_);
  }
  if (weights_) {
    const Column weights = numbers_from(raw[*weights_], names[*weights_], weight_form_, file_);
    const auto* const first = static_cast<const double*>(weights.data());
    data.weights.assign(first, first + weights.rows());
  }
  raw.clear();
  drop_other_classes(data, features, file_);
  data.features = Table(std::move(features));
  file_.oddities.describe(file_.missing, file_.remarks);
  data.notes = file_.remarks.notes;
  data.warnings = file_.remarks.warnings;
  return data;
}

}  // namespace rocwood::reading
