// Reading a table for a model that is already trained.
#include "base/notices.hpp"
#include "data/features.hpp"
#include "data/values.hpp"
#include "io/as_found.hpp"
#include "io/columns.hpp"

namespace rocwood {
namespace reading {
namespace {

Expected expected_by(const Schema& schema) {
  Expected expected = {.schema = &schema};
  for (const Feature& feature : schema.features) {
    if (feature.used && !feature.name.empty()) expected.names.push_back(feature.name);
  }
  return expected;
}

bool is_unnamed(const Schema& schema) {
  return !schema.features.empty() && schema.features[0].name.empty();
}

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

/// Gives a file with no header the names of the training file's columns, if it has all of them, or
/// all but the label, or only the features. Throws DataError if that leaves any doubt.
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

/// A file with no header goes by position if the training file did, or if the user says so.
ColumnFinder finder_for(TableFile& file, const Schema& schema, bool needs_label) {
  if (!file.layout.has_header && !is_unnamed(schema) &&
      (was_headerless(schema) || file.options.header.has_value())) {
    name_as_in_training(file, schema, needs_label);
  }
  return file.finder();
}

/// The column of each feature. Those without names are the columns that are not `taken`, in order.
std::vector<std::size_t> find_features(const Schema& schema, const ColumnFinder& finder,
                                       const Layout& layout, std::span<const std::size_t> taken) {
  if (!is_unnamed(schema)) {
    if (!layout.has_header) return finder.features(schema, msg::add_a_header());
    const Notice& listing = finder.listing();
    return finder.features(schema,
                           was_headerless(schema) ? msg::or_skip_the_header(listing) : listing);
  }
  std::vector<std::size_t> free;
  for (std::size_t j = layout.has_row_names ? 1 : 0; j < layout.names.size(); ++j) {
    if (std::ranges::count(taken, j) == 0) free.push_back(j);
  }
  if (free.size() == schema.features.size()) return free;
  throw msg::unnamed_width_differs(free.size(), false, schema.features.size());
}

}  // namespace

/// The features that a model uses, and how each column of the file is read for their sake.
struct UsedFeatures {
  UsedFeatures(const Schema& schema, std::span<const std::size_t> columns, TableFile& file)
      : features(trained_features(schema, columns)), forms(file.layout.names.size()) {
    if (!is_unnamed(schema)) {
      std::erase_if(features, [](const TrainedFeature& each) { return !each.feature->used; });
    }
    // Columns that the model does not use may still show the decimal mark or the date order.
    const std::vector<Survey> surveys = file.survey(std::vector(forms.size(), true));
    for (const Survey& survey : surveys) file.guesser.learn(survey, survey.kind());
    for (const TrainedFeature& each : features) {
      Form form = {Kind::kText};
      if (each.type != ColumnType::kCategory) {
        const Kind kind = each.type == ColumnType::kDate ? Kind::kDate : Kind::kNumber;
        form = file.numeric_form(each.column, surveys[each.column], kind, each.own);
        form.booleans = true;
      }
      add_use(forms[each.column], form);
    }
  }

  std::vector<Column> read(const Source& source, TableFile& file) {
    std::vector<Column> columns;
    columns.reserve(features.size());
    for (TrainedFeature& each : features) columns.push_back(each.read(source, file));
    return columns;
  }

  std::vector<TrainedFeature> features;
  std::vector<Form> forms;
};

namespace {

Dataset read_for_evaluation(TableFile& file, const Schema& schema, const ColumnRoles& named) {
  ColumnRoles given = named;
  const ColumnFinder finder = finder_for(file, schema, true);
  for (const Role& role : all_roles()) {
    if (role.trained != nullptr && (given.*role.column).empty() &&
        finder.named(schema.*role.trained)) {
      given.*role.column = schema.*role.trained;
    }
  }
  const auto has = [&](const std::string& name) { return finder.named(name).has_value(); };
  // Times and coordinates exclude each other, so the one that was named wins over the model's.
  if (!named.coordinates.empty()) given.time = named.time;
  if (given.coordinates.empty() && given.time.empty() &&
      std::ranges::all_of(schema.coordinate_columns, has)) {
    given.coordinates = schema.coordinate_columns;
  }
  if (given.label.empty() && !schema.label_column.empty() &&
      file.layout.format == FileFormat::kCsv) {
    throw msg::label_column_absent(schema.label_column, finder.listing());
  }
  const std::vector<RoleColumn> roles = find_roles(given, finder, file);
  if (const auto& [negative, positive] = schema.classes; !negative.empty() || !positive.empty()) {
    file.classes.trained = {Cell{negative}, Cell{positive}};
  }
  std::vector<std::size_t> taken;
  for (const auto& [role, column] : roles) {
    if (!role->stays_feature) taken.push_back(column);
  }

  UsedFeatures used(schema, find_features(schema, finder, file.layout, taken), file);
  request_roles(roles, used.forms, file);
  std::vector<RawColumn> raw = RowReader(file, used.forms).read_all();
  const Source source = text_source(raw, used.forms, file);
  Dataset data;
  complete(data, used.read(source, file), source, roles, file);
  data.notices = file.all_notices();
  publish(data);
  return data;
}

/// Also finds the `kept` columns, and has them read as text.
UsedFeatures features_to_score(TableFile& file, const Schema& schema,
                               const std::vector<std::string>& keep,
                               std::vector<std::size_t>& kept) {
  const ColumnFinder finder = finder_for(file, schema, false);
  for (const std::string& name : keep) kept.push_back(finder.given(name, "keep"));
  // Of a file with more columns than a model without names has features, the kept ones are extra.
  const auto extra =
      std::span(kept).first(finder.size() > schema.features.size() ? kept.size() : 0);
  UsedFeatures used(schema, find_features(schema, finder, file.layout, extra), file);
  for (const std::size_t column : kept) add_use(used.forms[column], {Kind::kText});
  return used;
}

/// Has the numeric features that the file shows as text read as categories.
void allow_text(Schema& schema, std::span<const std::size_t> columns, TableFile& file) {
  const std::vector<Survey> surveys = file.survey(std::vector(file.layout.names.size(), true));
  const std::vector<ColumnType> types = feature_types(schema);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Survey& survey = surveys[columns[i]];
    const std::uint64_t foreign = types[i] == ColumnType::kDate ? survey.numbers : survey.dates;
    if (2 * (survey.words + foreign) > survey.filled()) schema.features[i].categorical = true;
  }
}

}  // namespace

std::vector<Notice> read_as_found(const std::filesystem::path& path, Schema schema,
                                  const std::string& time, const ReadOptions& options,
                                  const Control& control,
                                  const std::function<void(const Dataset&)>& visit) {
  return in_file(path, [&] {
    TableFile file(path, options, expected_by(schema), control);
    const ColumnFinder finder = finder_for(file, schema, false);
    const bool has_usual_time = !schema.time_column.empty() && finder.named(schema.time_column);
    const std::vector<RoleColumn> roles =
        find_roles({.time = time.empty() && has_usual_time ? schema.time_column : time}, finder);
    if (!is_unnamed(schema)) schema = without_absent(schema, finder);
    std::vector<std::size_t> taken(roles.size());
    std::ranges::transform(roles, taken.begin(), &RoleColumn::column);
    const std::vector<std::size_t> columns = find_features(schema, finder, file.layout, taken);
    allow_text(schema, columns, file);

    UsedFeatures used(schema, columns, file);
    request_roles(roles, used.forms, file);
    RowReader rows(file, used.forms);
    while (rows.waiting_rows() > 0 || rows.read_more()) {
      if (rows.waiting_rows() == 0) continue;
      std::vector<RawColumn> raw = rows.take();
      const Source source = text_source(raw, used.forms, file);
      Dataset batch;
      complete(batch, used.read(source, file), source, roles, file);
      visit(batch);
    }
    return file.all_notices();
  });
}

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
  State(std::filesystem::path source, Schema trained, const std::vector<std::string>& keep,
        const ReadOptions& options, const Control& control)
      : path(std::move(source)),
        schema(std::move(trained)),
        file(path, options, reading::expected_by(schema), control),
        used(reading::features_to_score(file, schema, keep, kept)),
        rows(file, used.forms) {
    file.layout.sample = {};
    file.job.dismiss_helpers();
  }

  std::optional<Batch> next() {
    const auto dismiss = [](Job* job) { job->dismiss_helpers(); };
    const std::unique_ptr<Job, decltype(dismiss)> on_leaving(&file.job);
    while (rows.waiting_rows() == 0) {
      if (!rows.read_more()) return std::nullopt;
    }
    std::vector<reading::RawColumn> raw = rows.take();
    Batch batch = {Table(used.read(text_source(raw, used.forms, file), file)), {}};
    for (const std::size_t column : kept) {
      std::vector<std::string>& texts = batch.kept.emplace_back();
      texts.reserve(file.rows);
      for (const std::int32_t code : raw[column].codes) {
        texts.push_back(unquoted(raw[column].fields.text(code), file.layout.dialect));
      }
    }
    return batch;
  }

  std::filesystem::path path;
  Schema schema;
  reading::TableFile file;
  std::vector<std::size_t> kept;
  reading::UsedFeatures used;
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

std::vector<Notice> BatchReader::notices() const {
  std::vector<Notice> all = state_->file.all_notices();
  const std::uint64_t skipped = state_->file.oddities.empty_rows;
  if (skipped > 0) all.push_back(msg::empty_rows_unscored(skipped));
  return condensed(all);
}

std::vector<std::string> BatchReader::notes() const {
  return sentences(notices(), Severity::kNote);
}

std::vector<std::string> BatchReader::warnings() const {
  return sentences(notices(), Severity::kWarning);
}

}  // namespace rocwood
