#include "rocwood/study.hpp"

#include <fmt/format.h>

#include <memory>
#include <utility>

#include "cli/commands/commands.hpp"
#include "cli/progress.hpp"
#include "cli/reading_flags.hpp"
#include "cli/training_flags.hpp"
#include "cli/view.hpp"
#include "rocwood/error.hpp"

namespace rocwood::cli {
namespace {

/// A longer range would fill the memory before the library could refuse it.
constexpr std::uint64_t kLongestRange = 10'000;

template <class Options>
struct StudyArguments {
  std::string data;
  ColumnRoles roles;
  ReadOptions reading;
  Options options;
  ViewOptions view;
  Control control;
};

/// A parser for store() of values between commas.
template <class Parse>
auto values_of(Parse parse) {
  return [parse](const std::string& text) {
    std::vector<decltype(parse(text))> values;
    for (const std::string& part : comma_list(some_text(text))) values.push_back(parse(part));
    return values;
  };
}

/// "1-4,8" is 1, 2, 3, 4 and 8.
std::vector<std::int64_t> whole_ranges(const std::string& text) {
  std::vector<std::int64_t> values;
  for (const std::string& part : comma_list(some_text(text))) {
    const std::size_t dash = part.find('-', 1);
    const std::int64_t first = whole_number(part.substr(0, dash));
    const std::int64_t last =
        dash == std::string::npos ? first : whole_number(part.substr(dash + 1));
    const std::uint64_t steps =
        static_cast<std::uint64_t>(last) - static_cast<std::uint64_t>(first);
    if (last < first) throw OptionError("give the lower end of a range first, as in 1-15");
    if (steps >= kLongestRange) throw OptionError("that range is too long");
    for (std::int64_t i = 0; std::cmp_less_equal(i, steps); ++i) values.push_back(first + i);
  }
  return values;
}

/// Adds the flags that all studies share to the `own` ones, and runs `study` on the table.
template <class Options, class Study>
Command with_study(Command command, const std::shared_ptr<StudyArguments<Options>>& given,
                   Study study, std::vector<Flag> own, const std::vector<std::string_view>& lacks) {
  Options& options = given->options;
  own.push_back({"--trials", "N",
                 fmt::format("Repeats, each with its own seed (default: {})", options.trials),
                 store(options.trials, whole_number)});
  own.push_back(
      {"--seed", "N", "Of every random draw (default: 0)", store(options.seed, natural_number)});
  Section trees = tree_flags(options.forest)
                      .without(lacks)
                      .reworded("--voting", "hard (default): a leaf votes 0 or 1; soft: its share");
  command.sections = {{"Files", {data_argument(given->data)}},
                      column_flags(given->roles).without(lacks),
                      {"Study", std::move(own)},
                      view_flags(given->view),
                      std::move(trees),
                      sampling_flags(options.forest).without(lacks),
                      reading_flags(given->reading),
                      control_flags(given->control)};
  command.run = [given, study] {
    validate(given->options);
    Files files({given->data});
    View view(given->view, files);
    const Control control = with_progress_bar(given->control);
    Dataset data = read_dataset(given->data, given->roles, given->reading, control);
    view.show_study(study(std::move(data), given->options, control));
  };
  return command;
}

Command split_dimension_command() {
  const auto given = std::make_shared<StudyArguments<SplitDimensionOptions>>();
  return with_study(
      {.name = "split-dimension",
       .purpose = "Do the bounds tell which --max-features does better, and where?",
       .examples = {"study split-dimension spectf.csv --label diagnosis --report study.html",
                    "study split-dimension big.csv --label fraud --dimensions 1,2,4,8 --trials 5"}},
      given, study_split_dimension,
      {{"--dimensions", "LIST", "Features tried per split, as in 1-4,8,16 (default: 1-15)",
        store(given->options.dimensions, whole_ranges)}},
      {"--max-features"});
}

Command class_sampling_command() {
  const auto given = std::make_shared<StudyArguments<ClassSamplingOptions>>();
  return with_study(
      {.name = "class-sampling",
       .purpose = "What does each class's sample size do to either error?",
       .examples =
           {"study class-sampling spectf.csv --label diagnosis --report study.html",
            "study class-sampling big.csv --label fraud --sample-negatives 100,1000,10000"}},
      given, study_class_sampling,
      {{"--sample-positives", "LIST", "Counts, or shares of the class (default: 0.1,0.2,0.4,0.7)",
        store(given->options.sample_positives, values_of(amount))},
       {"--sample-negatives", "LIST", "The same; every pair is tried",
        store(given->options.sample_negatives, values_of(amount))}},
      {"--sampling", "--sample-positives", "--sample-negatives"});
}

Command one_sided_noise_command() {
  const auto given = std::make_shared<StudyArguments<OneSidedNoiseOptions>>();
  OneSidedNoiseOptions& options = given->options;
  return with_study(
      {.name = "one-sided-noise",
       .purpose = "Does per-class sampling help when positives hide among negatives?",
       .examples =
           {"study one-sided-noise ionosphere.csv --label class --positive g --positives 30"}},
      given, study_one_sided_noise,
      {{"--positives", "N", "Labelled positives in each training set (required)",
        store(options.positives, whole_number)},
       {"--ratios", "LIST", "Unlabeled rows for each of them (default: 1,2)",
        store(options.ratios, values_of(real_number))},
       {"--noise", "LIST", "Share of those that is positive (default: 0,0.1,0.2,0.3,0.4)",
        store(options.noise, values_of(share))},
       {"--confidence", "SHARE", "Of the intervals (default: 0.95)",
        store(options.confidence, share)}},
      {"--sampling", "--groups", "--weights"});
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
