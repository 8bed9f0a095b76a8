
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/scores_csv.hpp"

namespace rocwood::cli {
namespace {

struct PredictArguments {
  std::string model;
  std::string data;
  std::string output{kStandardStream};
  std::vector<std::string> keep;
  ReadOptions reading;
  Control control;
};

void run_predict(const PredictArguments& given) {
  Files files({given.model, given.data});
  Output& output = *scores_output(files, "-o", given.output);
  const Model model = load_model(given.model);

  // The bar follows the file, so scoring a batch reports no progress of its own.
  BatchReader reader(given.data, model.schema(), given.keep, given.reading,
                     with_progress_bar(given.control));
  ScoresCsv csv(output, model, reader.kept_names(), true);
  Surprises surprises;
  while (const std::optional<Batch> batch = reader.next()) {
    const std::vector<double> scores = model.score(batch->features, given.control, &surprises);
    for (std::size_t row = 0; row < scores.size(); ++row) {
      for (const std::vector<std::string>& column : batch->kept) csv.cell(column[row]);
      csv.end_row(scores[row]);
    }
    if (!csv.flush()) break;
  }
  csv.flush();
  files.commit();

  for (const std::string& note : reader.notes()) tell("note", note);
  for (const std::string& warning : reader.warnings()) tell("warning", warning);
  for (const Notice& notice : surprises.notices(model.schema())) tell("warning", sentence(notice));
}

}  // namespace

Command predict_command() {
  const auto given = std::make_shared<PredictArguments>();
  const Section files = {
      "Output",
      {model_argument(given->model),
       data_argument(given->data),
       {"-o,--output", "FILE", "Where to write (default: stdout); FILE.parquet gets Parquet",
        store(given->output)},
       {"--keep", "COL,...", "Copy these columns in front of the scores", store(given->keep)}}};
  return {.name = "predict",
          .purpose = "Score new rows: writes score,probability,prediction as CSV",
          .examples = {"predict fraud.rocwood new.csv --keep payment_id -o scores.csv",
                       "predict fraud.rocwood - < new.csv.gz | gzip > scores.csv.gz"},
          .sections = joined({{files}, flags_for(given->reading), flags_for(given->control)}),
          .run = [given] { run_predict(*given); }};
}

}  // namespace rocwood::cli
