// train and tune, which differ only in how they come by their model.
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/scores_csv.hpp"

namespace rocwood::cli {
namespace {

struct TrainArguments : TableArguments {
  std::string model;
  std::string oob_scores;
  bool names_method = false;
};

/// `rows` needs only its labels and source rows.
void write_oob_scores(Output& output, const Training& training, const Dataset& rows) {
  const ClassLabels& classes = training.model.schema().classes;
  ScoresCsv csv(output, training.model, {"row", "label"});
  for (std::size_t row = 0; row < training.oob_scores.size(); ++row) {
    csv.cell(std::to_string(1 + (rows.source_rows.empty() ? row : rows.source_rows[row])));
    csv.cell(rows.labels[row] != 0 ? classes.positive : classes.negative);
    csv.end_with(training.oob_scores[row]);
  }
  csv.flush();
}

template <class Options>
void fit_and_show(const TrainArguments& given, const Options& options,
                  Training (*fit)(Dataset, const Options&, const Control&)) {
  validate(options);

  Files files({given.data});
  Output* model = model_output(files, given.model);
  Output* oob_scores = scores_output(files, "--oob-scores", given.oob_scores);
  View view(given.view, files);

  const Control control = with_progress_bar(given.control);
  Dataset data = read_dataset(given.data, given.roles, given.reading, control);
  const Dataset rows = {.features = {}, .labels = data.labels, .source_rows = data.source_rows};
  const Training training = fit(std::move(data), options, control);

  if (oob_scores != nullptr) write_oob_scores(*oob_scores, training, rows);
  save_and_show(training.model, model, view);
}

/// `own` are the flags of the way in which the command comes by its model.
std::vector<Section> training_sections(TrainArguments& given, const std::vector<Section>& own) {
  return given.sections({data_argument(given.data),
                         {"-o,--output", "MODEL", "Save the model", store(given.model)},
                         {"--oob-scores", "FILE", "Write each row's out-of-bag score as CSV",
                          store(given.oob_scores)}},
                        {column_flags(given.roles), own});
}

}  // namespace

Output* model_output(Files& files, const std::string& path) {
  Output* output = files.output("-o", path);
  if (output != nullptr && output->is_terminal()) {
    throw OptionError("-o would write a binary model to a terminal; give a file or a pipe");
  }
  return output;
}

void save_and_show(const Model& model, Output* output, View& view) {
  if (output != nullptr) output->write(model.to_bytes());
  if (output == nullptr) view.end_with("\nThe model was not saved. Add -o FILE to keep it.\n");
  view.show(model.summary(), model.schema());
}

Command train_command() {
  const auto given = std::make_shared<TrainArguments>();
  const auto options = std::make_shared<TrainOptions>();
  std::vector<Option> table = options_of(*options);
  table[0].set = [given, set = table[0].set](const std::vector<OptionValue>& method) {
    given->names_method = true;
    set(method);
  };
  const auto run = [given, options] {
    // Who asks for a forest by name gets no other members unasked.
    std::optional<double>& share = options->forest.additive_share;
    if (given->names_method && options->method == Method::kForest && options->unlabeled) {
      share = share.value_or(0);
    }
    if (!given->oob_scores.empty() && !options->oob) {
      throw OptionError("--oob-scores needs the scores that --no-oob skips; leave out one of them");
    }
    fit_and_show(*given, *options, train);
  };
  return {.name = "train",
          .purpose = "Grow one kind of model on a labelled table, and say how well it does",
          .examples = {"train payments.csv --label fraud --max-far 0.01 -o fraud.rocwood",
                       "train payments.csv --label fraud --max-far 0.01 --method boost",
                       "train visits.csv --label disease --groups patient --max-miss 0.1",
                       "train loans.csv.gz --label status --positive bad --cost-miss 5",
                       "train sites.csv --label recorded --unlabeled --coordinates x,y"},
          .sections = training_sections(*given, sections_of(table, &options->method)),
          .run = run};
}

Command tune_command() {
  const auto given = std::make_shared<TrainArguments>();
  const auto options = std::make_shared<TuneOptions>();
  return {.name = "tune",
          .purpose = "Search for the model that does best at your limit or costs",
          .examples = {"tune payments.csv --label fraud --max-far 0.01 -o fraud.rocwood",
                       "tune visits.csv --label disease --groups patient --max-miss 0.1",
                       "tune loans.csv.gz --label status --cost-miss 5 --budget 60"},
          .sections = training_sections(*given, flags_for(*options)),
          .run = [given, options] { fit_and_show(*given, *options, tune); }};
}

}  // namespace rocwood::cli
