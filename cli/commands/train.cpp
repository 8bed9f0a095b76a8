// train and tune, which differ only in how they come by their model.
#include <functional>
#include <memory>
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/method_flags.hpp"
#include "cli/progress.hpp"
#include "cli/reading_flags.hpp"
#include "cli/scores_csv.hpp"
#include "cli/training_flags.hpp"
#include "cli/view.hpp"
#include "rocwood/error.hpp"
#include "rocwood/tune.hpp"

namespace rocwood::cli {
namespace {

struct TrainArguments {
  std::string data;
  std::string model;
  std::string oob_scores;
  ColumnRoles roles;
  ReadOptions reading;
  TrainOptions options;
  std::optional<Method> searched;
  std::optional<double> budget;
  ViewOptions view;
  Control control;
};

/// `rows` needs only its labels and source rows.
void write_oob_scores(Output& output, const Training& training, const Dataset& rows) {
  const ClassLabels& classes = training.model.schema().classes;
  ScoresCsv csv(output, training.model, {"row", "label"});
  for (std::size_t row = 0; row < training.oob_scores.size(); ++row) {
    csv.cell(std::to_string(1 + (rows.source_rows.empty() ? row : rows.source_rows[row])));
    csv.cell(rows.labels[row] != 0 ? classes.positive : classes.negative);
    csv.end_row(training.oob_scores[row]);
  }
  csv.flush();
}

void fit_and_show(const TrainArguments& given,
                  const std::function<Training(Dataset, const Control&)>& fit) {
  if (!given.oob_scores.empty() && !given.options.oob) {
    throw OptionError("--oob-scores needs the scores that --no-oob skips; leave out one of them");
  }
  Files files({given.data});
  Output* model = files.output("-o", given.model);
  Output* oob_scores = files.output("--oob-scores", given.oob_scores);
  if (model != nullptr && model->is_terminal()) {
    throw OptionError("-o - would write a binary model to the terminal; give a file or a pipe");
  }
  View view(given.view, files);

  const Control control = with_progress_bar(given.control);
  Dataset data = read_dataset(given.data, given.roles, given.reading, control);
  const Dataset rows = {.features = {}, .labels = data.labels, .source_rows = data.source_rows};
  const Training training = fit(std::move(data), control);

  if (model != nullptr) model->write(training.model.to_bytes());
  if (oob_scores != nullptr) write_oob_scores(*oob_scores, training, rows);
  view.show(training.model.summary(), &training.model.schema());
  if (model == nullptr) view.add("\nThe model was not saved. Add -o FILE to keep it.\n");
}

void run_train(const TrainArguments& given) {
  validate(given.options);
  fit_and_show(given, [&](Dataset data, const Control& control) {
    return train(std::move(data), given.options, control);
  });
}

void run_tune(const TrainArguments& given) {
  const ForestOptions& forest = given.options.forest;
  const TuneOptions options = {.decision = given.options.decision,
                               .method = given.searched,
                               .trees = forest.trees,
                               .max_depth = forest.max_depth,
                               .max_bins = forest.max_bins,
                               .voting = forest.voting,
                               .unlabeled = given.options.unlabeled,
                               .importance = given.options.importance,
                               .seed = given.options.seed,
                               .budget = given.budget};
  validate(options);
  fit_and_show(given, [&](Dataset data, const Control& control) {
    return tune(std::move(data), options, control);
  });
}

Section training_files(TrainArguments& given) {
  return {"Files",
          {data_argument(given.data),
           {"-o,--output", "MODEL", "Save the model", store(given.model, some_text)},
           {"--oob-scores", "FILE", "Write each row's out-of-bag score as CSV",
            store(given.oob_scores, some_text)}}};
}

}  // namespace

Command train_command() {
  const auto given = std::make_shared<TrainArguments>();
  std::vector<Section> sections = {training_files(*given), column_flags(given->roles),
                                   decision_flags(given->options.decision), view_flags(given->view),
                                   training_flags(given->options)};
  for (Section& section : method_flags(given->options)) sections.push_back(std::move(section));
  sections.push_back(reading_flags(given->reading));
  sections.push_back(control_flags(given->control));
  return {.name = "train",
          .purpose = "Grow a forest or boosters on a labelled table, and say how well it does",
          .examples = {"train payments.csv --label fraud --max-far 0.01 -o fraud.rocwood",
                       "train payments.csv --label fraud --max-far 0.01 --method boost",
                       "train visits.csv --label disease --groups patient --max-miss 0.1",
                       "train loans.csv.gz --label status --positive bad --cost-miss 5",
                       "train sites.csv --label recorded --unlabeled --oob-scores scores.csv"},
          .sections = std::move(sections),
          .run = [given] { run_train(*given); }};
}

Command tune_command() {
  const auto given = std::make_shared<TrainArguments>();
  const Section search = {
      "Search",
      {{"--method", "NAME", "Only forest, or only boost (default: both, and blends)",
        store(given->searched, method_named)},
       {"--budget", "SECONDS", "Start no more candidates after this long",
        store(given->budget, real_number)}}};
  const Section trees = tree_flags(given->options.forest)
                            .only({"--trees", "--max-depth", "--max-bins", "--voting"})
                            .reworded("--trees", "How many in the model's forest (default: 500)");
  return {.name = "tune",
          .purpose = "Search for the model that does best at your limit or costs",
          .examples = {"tune payments.csv --label fraud --max-far 0.01 -o fraud.rocwood",
                       "tune visits.csv --label disease --groups patient --max-miss 0.1",
                       "tune loans.csv.gz --label status --cost-miss 5 --budget 60"},
          .sections = {training_files(*given), column_flags(given->roles),
                       decision_flags(given->options.decision), search, view_flags(given->view),
                       training_flags(given->options).without({"--no-oob"}), trees,
                       reading_flags(given->reading), control_flags(given->control)},
          .run = [given] { run_tune(*given); }};
}

}  // namespace rocwood::cli
