// predict and explain, which stream a file and write a row for each of its rows.
#include <algorithm>
#include <functional>
#include <numeric>

#include "base/catalogue/explaining.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/scores_csv.hpp"

namespace rocwood::cli {
namespace {

/// A model with more features than this gets columns only for those that it reads.
constexpr std::size_t kMostIdleColumns = 10'000;

// Explaining a batch can take minutes, and its values much memory, so it goes a slice at a time.
constexpr std::size_t kCellsInSlice = 1 << 21;
constexpr std::size_t kFewestRowsInSlice = 64;
constexpr std::size_t kMostRowsInSlice = 4096;

struct PredictArguments {
  std::string model;
  std::string data;
  std::string output{kStandardStream};
  std::vector<std::string> keep;
  std::size_t reasons = 0;
  std::string background;
  ReadOptions reading;
  Control control;

  [[nodiscard]] std::vector<std::string> inputs() const {
    if (background.empty()) return {model, data};
    return {model, data, background};
  }

  std::vector<Section> sections(std::vector<Flag> own) {
    Section files = {
        "Output",
        {model_argument(model),
         data_argument(data),
         {"-o,--output", "FILE", "Where to write (default: stdout); FILE.parquet gets Parquet",
          store(output)},
         {"--keep", "COL,...", "Copy these columns in front of the scores", store(keep)}}};
    files.flags.insert(files.flags.end(), own.begin(), own.end());
    files.flags.push_back({"--background", "DATA",
                           "Explain against these rows, not those of training", store(background)});
    return joined({{files}, flags_for(reading), flags_for(control)});
  }
};

void tell_of_reading(const BatchReader& reader, const std::string& prefix = {}) {
  for (const std::string& note : reader.notes()) tell("note", prefix + note);
  for (const std::string& warning : reader.warnings()) tell("warning", prefix + warning);
}

void finish_rows(CsvRows& csv, Files& files, const BatchReader& reader, const Surprises& surprises,
                 const Schema& schema) {
  csv.flush();
  files.commit();
  tell_of_reading(reader);
  for (const Notice& notice : surprises.notices(schema)) tell("warning", sentence(notice));
}

void add_kept(CsvRows& csv, const Batch& batch, std::size_t row) {
  for (const std::vector<std::string>& column : batch.kept) csv.cell(column[row]);
}

Explainer make_explainer(const Model& model, const PredictArguments& given) {
  Explainer explainer(model);
  if (given.background.empty()) {
    if (explainer.needs_background()) throw msg::needs_background();
    return explainer;
  }
  BatchReader reader(given.background, model.schema(), {}, given.reading,
                     with_progress_bar(given.control));
  bool has_rows = false;
  while (const std::optional<Batch> batch = reader.next()) {
    explainer.add_background(batch->features, given.control);
    has_rows = true;
  }
  if (!has_rows) throw msg::empty_background();
  tell_of_reading(reader, "in --background: ");
  return explainer;
}

/// Calls write(slice, batch, first) with the features of the batch's rows from `first` on.
void for_each_slice(BatchReader& reader, const Explainer& explainer, CsvRows& csv,
                    const std::function<void(const Table&, const Batch&, std::size_t)>& write) {
  const std::size_t size = std::clamp(kCellsInSlice / (explainer.features().size() + 1),
                                      kFewestRowsInSlice, kMostRowsInSlice);
  const Control bar = with_progress_bar({});
  std::uint64_t done = 0;
  while (const std::optional<Batch> batch = reader.next()) {
    for (std::size_t first = 0; first < batch->features.rows(); first += size) {
      std::vector<std::uint32_t> rows(std::min(size, batch->features.rows() - first));
      std::iota(rows.begin(), rows.end(), first);
      write(batch->features.select(rows), *batch, first);
      if (!csv.flush()) return;
      done += rows.size();
      if (bar.on_progress) bar.on_progress({"explained " + counted(done, "row")});
    }
  }
}

void write_scores(BatchReader& reader, const Model& model, ScoresCsv& csv, const Control& control,
                  Surprises& surprises) {
  while (const std::optional<Batch> batch = reader.next()) {
    const std::vector<double> scores = model.score(batch->features, control, &surprises);
    for (std::size_t row = 0; row < scores.size(); ++row) {
      add_kept(csv, *batch, row);
      csv.end_with(scores[row]);
    }
    if (!csv.flush()) return;
  }
}

void run_predict(const PredictArguments& given) {
  if (given.reasons == 0 && !given.background.empty()) {
    throw OptionError("--background changes only the reasons; add --reasons, or leave it out");
  }
  Files files(given.inputs());
  Output& output = *scores_output(files, "-o", given.output);
  const Model model = load_model(given.model);
  std::optional<Explainer> explainer;
  if (given.reasons > 0) explainer = make_explainer(model, given);

  // The bar follows the file, so scoring a batch reports no progress of its own.
  BatchReader reader(given.data, model.schema(), given.keep, given.reading,
                     explainer ? given.control : with_progress_bar(given.control));
  ScoresCsv csv(output, model, reader.kept_names(), true, given.reasons);
  Surprises surprises;
  if (explainer) {
    const auto write = [&](const Table& slice, const Batch& batch, std::size_t first) {
      const Reasons found = explainer->reasons(slice, given.reasons, given.control, &surprises);
      for (std::size_t row = 0; row < found.scores.size(); ++row) {
        add_kept(csv, batch, first + row);
        csv.end_with(found.scores[row], found.rows[row]);
      }
    };
    for_each_slice(reader, *explainer, csv, write);
  } else {
    write_scores(reader, model, csv, given.control, surprises);
  }
  finish_rows(csv, files, reader, surprises, model.schema());
}

/// A feature that is named like one of the first two gets a prefix, as in feature_score.
std::vector<std::string> explanation_columns(const Schema& schema,
                                             std::span<const std::uint32_t> features) {
  std::vector<std::string> names = {"score", "base_value"};
  for (const std::uint32_t feature : features) {
    std::string name = schema.features[feature].name;
    if (name == names[0] || name == names[1]) {
      while (std::ranges::count(schema.features, name, &Feature::name) > 0)
        name.insert(0, "feature_");
    }
    names.push_back(std::move(name));
  }
  return names;
}

void run_explain(const PredictArguments& given) {
  Files files(given.inputs());
  Output& output = *scores_output(files, "-o", given.output);
  const Model model = load_model(given.model);
  const Explainer explainer = make_explainer(model, given);
  std::vector<std::uint32_t> shown = explainer.features();
  if (model.schema().features.size() <= kMostIdleColumns) {
    shown.resize(model.schema().features.size());
    std::iota(shown.begin(), shown.end(), 0);
  }

  BatchReader reader(given.data, model.schema(), given.keep, given.reading, given.control);
  CsvRows csv(output, reader.kept_names(), explanation_columns(model.schema(), shown),
              {.kept = reader.kept_names(), .only_numbers = true});
  Surprises surprises;
  const auto write = [&](const Table& slice, const Batch& batch, std::size_t first) {
    const Explanation found = explainer.explain(slice, given.control, &surprises);
    auto value = found.values.begin();
    for (std::size_t row = 0; row < found.scores.size(); ++row) {
      add_kept(csv, batch, first + row);
      csv.number(found.scores[row]);
      csv.number(found.base_value);
      auto read = found.features.begin();
      for (const std::uint32_t feature : shown) {
        const bool is_read = read != found.features.end() && *read == feature;
        csv.number(is_read ? *value++ : 0);
        if (is_read) ++read;
      }
      csv.end_row();
    }
  };
  for_each_slice(reader, explainer, csv, write);
  finish_rows(csv, files, reader, surprises, model.schema());
}

}  // namespace

Command predict_command() {
  const auto given = std::make_shared<PredictArguments>();
  return {.name = "predict",
          .purpose = "Score new rows: writes score,probability,prediction as CSV",
          .examples = {"predict fraud.rocwood new.csv --keep payment_id -o scores.csv",
                       "predict fraud.rocwood alerts.csv --keep payment_id --reasons 3",
                       "predict fraud.rocwood - < new.csv.gz | gzip > scores.csv.gz"},
          .sections =
              given->sections({{"--reasons", "N", "Add the N features that raised each score most",
                                store(given->reasons, limits::kReasons)}}),
          .run = [given] { run_predict(*given); }};
}

Command explain_command() {
  const auto given = std::make_shared<PredictArguments>();
  return {.name = "explain",
          .purpose = "Say what each feature adds to each row's score: writes SHAP values as CSV",
          .examples = {"explain fraud.rocwood alerts.csv --keep payment_id -o why.csv",
                       "explain fraud.rocwood alerts.csv --background honest-payments.csv"},
          .sections = given->sections({}),
          .run = [given] { run_explain(*given); }};
}

}  // namespace rocwood::cli
