

#include "cli/commands/commands.hpp"

namespace rocwood::cli {
namespace {

/// Gives the command its flags, and has it run `study` on the table.
template <class Study, class Options>
Command with_study(Command command, Study (*study)(Dataset, const Options&, const Control&),
                   std::vector<std::string_view> lacks = {}) {
  lacks.insert(lacks.end(), {"time", "sampling-weights", "segments", "amounts", "coordinates"});
  const auto given = std::make_shared<TableArguments>();
  const auto options = std::make_shared<Options>();
  command.sections = given->sections({data_argument(given->data)},
                                     {column_flags(given->roles, lacks), flags_for(*options)});
  command.run = [given, options, study] {
    validate(*options);
    Files files({given->data});
    View view(given->view, files);
    const Control control = with_progress_bar(given->control);
    Dataset data = read_dataset(given->data, given->roles, given->reading, control);
    view.show(study(std::move(data), *options, control));
  };
  return command;
}

Command split_dimension_command() {
  return with_study(
      {.name = "split-dimension",
       .purpose = "Do the bounds tell which --max-features does better, and where?",
       .examples = {"study split-dimension spectf.csv --label diagnosis --report study.html",
                    "study split-dimension big.csv --label fraud --dimensions 1,2,4,8 --trials 5"}},
      study_split_dimension);
}

Command class_sampling_command() {
  return with_study(
      {.name = "class-sampling",
       .purpose = "What does each class's sample size do to either error?",
       .examples =
           {"study class-sampling spectf.csv --label diagnosis --report study.html",
            "study class-sampling big.csv --label fraud --sample-negatives 100,1000,10000"}},
      study_class_sampling);
}

Command one_sided_noise_command() {
  return with_study(
      {.name = "one-sided-noise",
       .purpose = "Does per-class sampling help when positives hide among negatives?",
       .examples =
           {"study one-sided-noise ionosphere.csv --label class --positive g --positives 30"}},
      study_one_sided_noise, {"groups", "weights"});
}

}  // namespace

Command study_command() {
  return {
      .name = "study",
      .purpose = "Run an experiment from the papers behind rocwood on any table",
      .examples = {"study split-dimension spectf.csv --label diagnosis --report study.html",
                   "study one-sided-noise ionosphere.csv --label class --positives 30"},
      .commands = {split_dimension_command(), class_sampling_command(), one_sided_noise_command()}};
}

}  // namespace rocwood::cli
