// Reading a table for a model that is already trained.
#include "io/features.hpp"
#include "io/labelled.hpp"
#include "io/positions.hpp"
#include "rocwood/read.hpp"

namespace rocwood {
namespace reading {
namespace {

/// A file with no header goes by position if the training file did, or if the user says so.
void name_headerless(TableFile& file, const Schema& schema, bool needs_label) {
  if (file.layout.has_header || is_unnamed(schema)) return;
  if (was_headerless(schema) || file.options.header.has_value()) {
    name_as_in_training(file, schema, needs_label);
  }
}

ColumnRoles with_trained_defaults(ColumnRoles roles, const Schema& schema, const Layout& layout) {
  const ColumnFinder finder(layout);
  if (roles.groups.empty() && !schema.groups_column.empty() && finder.named(schema.groups_column)) {
    roles.groups = schema.groups_column;
  }
  if (!roles.label.empty() || schema.label_column.empty()) return roles;
  if (finder.named(schema.label_column)) {
    roles.label = schema.label_column;
  } else if (layout.format == FileFormat::kCsv) {
    throw DataError(fmt::format("it lacks the label column {}; name its own with --label; {}",
                                quote(schema.label_column), finder.listing()));
  }
  return roles;
}

Dataset read_for_evaluation(TableFile& file, const Schema& schema, const ColumnRoles& given) {
  name_headerless(file, schema, true);
  const ColumnRoles roles = with_trained_defaults(given, schema, file.layout);
  RoleColumns role_columns(roles, file);
  std::vector<bool> has_other_use(file.layout.names.size());
  for (std::size_t j = 0; j < has_other_use.size(); ++j) has_other_use[j] = role_columns.has(j);

  const FeatureReader features(file, schema, has_other_use);
  std::vector<Form> forms = features.forms();
  role_columns.request(forms);
  std::vector<RawColumn> raw = RowReader(file, forms).read_all();
  std::vector<Column> columns = features.columns(raw);
  const bool trained = !schema.classes.negative.empty() || !schema.classes.positive.empty();
  return role_columns.complete(std::move(columns), std::move(raw),
                               trained ? &schema.classes : nullptr);
}

std::vector<std::size_t> find_kept(TableFile& file, const Schema& schema,
                                   const std::vector<std::string>& keep) {
  name_headerless(file, schema, false);
  const ColumnFinder finder(file.layout);
  std::vector<std::size_t> kept;
  kept.reserve(keep.size());
  for (const std::string& name : keep) kept.push_back(finder.given(name, "--keep"));
  return kept;
}

/// Of a file with more columns than a model without names has features, the kept ones are extra.
std::vector<bool> extra_columns(const Layout& layout, const Schema& schema,
                                const std::vector<std::size_t>& kept) {
  std::vector<bool> is_extra(layout.names.size());
  for (const std::size_t column : kept) is_extra[column] = is_extra.size() > schema.features.size();
  return is_extra;
}

std::vector<Form> with_kept_as_text(std::vector<Form> forms, const std::vector<std::size_t>& kept) {
  for (const std::size_t column : kept) forms[column] = {Kind::kText};
  return forms;
}

}  // namespace
}  // namespace reading

Dataset read_dataset(const std::filesystem::path& path, const Schema& schema,
                     const ColumnRoles& roles, const ReadOptions& options, const Control& control) {
  return reading::in_file(path, [&] {
    reading::Expected expected = reading::expected_by(schema);
    if (!roles.label.empty() && expected.names.empty()) expected.names.push_back(roles.label);
    reading::TableFile file(path, options, expected, control);
    return reading::read_for_evaluation(file, schema, roles);
  });
}

struct BatchReader::State {
  State(const std::filesystem::path& source, const Schema& schema,
        const std::vector<std::string>& keep, const ReadOptions& options, const Control& control)
      : path(source),
        file(source, options, reading::expected_by(schema), control),
        kept(reading::find_kept(file, schema, keep)),
        features(file, schema, reading::extra_columns(file.layout, schema, kept)),
        rows(file, reading::with_kept_as_text(features.forms(), kept)) {
    file.layout.sample = {};
    file.job.dismiss_helpers();
  }

  std::optional<Batch> next() {
    const auto dismiss = [](Job* job) { job->dismiss_helpers(); };
    const std::unique_ptr<Job, decltype(dismiss)> on_leaving(&file.job);
    while (rows.waiting_rows() == 0) {
      if (!rows.read_more()) return std::nullopt;
    }
    const std::vector<reading::RawColumn> raw = rows.take();
    Batch batch = {Table(features.columns(raw)), {}};
    for (const std::size_t column : kept) {
      batch.kept.push_back(reading::text_from(raw[column], file.layout.dialect));
    }
    return batch;
  }

  std::filesystem::path path;
  reading::TableFile file;
  std::vector<std::size_t> kept;
  reading::FeatureReader features;
  reading::RowReader rows;
};

BatchReader::BatchReader(const std::filesystem::path& path, const Schema& schema,
                         const std::vector<std::string>& keep, const ReadOptions& options,
                         const Control& control)
    : state_(reading::in_file(
          path, [&] { return std::make_unique<State>(path, schema, keep, options, control); })) {}

BatchReader::BatchReader(BatchReader&&) noexcept = default;
BatchReader& BatchReader::operator=(BatchReader&&) noexcept = default;
BatchReader::~BatchReader() = default;

std::optional<Batch> BatchReader::next() {
  return reading::in_file(state_->path, [&] { return state_->next(); });
}

std::vector<std::string> BatchReader::kept_names() const {
  std::vector<std::string> names;
  names.reserve(state_->kept.size());
  for (const std::size_t column : state_->kept) names.push_back(state_->file.layout.names[column]);
  return names;
}

std::vector<std::string> BatchReader::notes() const {
  reading::Remarks remarks = state_->file.remarks;
  state_->file.oddities.describe(state_->file.missing, remarks);
  return remarks.notes;
}

std::vector<std::string> BatchReader::warnings() const {
  std::vector<std::string> warnings = state_->file.remarks.warnings;
  if (const std::uint64_t skipped = state_->file.oddities.empty_rows; skipped > 0) {
    warnings.push_back(fmt::format(
        "{} of empty cells got no score; to match scores to rows, keep an id column with --keep",
        counted(skipped, "row")));
  }
  return warnings;
}

}  // namespace rocwood
