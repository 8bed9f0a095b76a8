#include <memory>
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/progress.hpp"
#include "cli/reading_flags.hpp"
#include "cli/scores_csv.hpp"
#include "cli/training_flags.hpp"
#include "cli/view.hpp"
#include "rocwood/error.hpp"

namespace rocwood::cli {
namespace {

struct TrainArguments {
  std::string data;
  std::string model;
  std::string oob_scores;
  ColumnRoles roles;
  ReadOptions reading;
  TrainOptions options;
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

void run_train(const TrainArguments& given) {
  validate(given.options);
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
  const Training training = train(std::move(data), given.options, control);

  if (model != nullptr) model->write(training.model.to_bytes());
  if (oob_scores != nullptr) write_oob_scores(*oob_scores, training, rows);
  view.show(training.model.summary(), &training.model.schema());
  if (model == nullptr) view.add("\nThe model was not saved. Add -o FILE to keep it.\n");
}

}  // namespace

Command train_command() {
  const auto given = std::make_shared<TrainArguments>();
  return {.name = "train",
          .purpose = "Grow a forest on a labelled table, and say how well it does",
          .examples = {"train payments.csv --label fraud --max-far 0.01 -o fraud.rocwood",
                       "train visits.csv --label disease --groups patient --max-miss 0.1",
                       "train loans.csv.gz --label status --positive bad --cost-miss 5",
                       "train sites.csv --label recorded --unlabeled --oob-scores scores.csv"},
          .sections = {{"Files",
                        {data_argument(given->data),
                         {"-o,--output", "MODEL", "Save the model", store(given->model, some_text)},
                         {"--oob-scores", "FILE", "Write each row's out-of-bag score as CSV",
                          store(given->oob_scores, some_text)}}},
                       column_flags(given->roles),
                       decision_flags(given->options.decision),
                       view_flags(given->view),
                       training_flags(given->options),
                       tree_flags(given->options.forest),
                       sampling_flags(given->options.forest),
                       reading_flags(given->reading),
                       control_flags(given->control)},
          .run = [given] { run_train(*given); }};
}

}  // namespace rocwood::cli
