#include "cli/run.hpp"

#include <exception>
#include <new>
#include <utility>

#include "cli/command.hpp"
#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/signals.hpp"
#include "rocwood/error.hpp"

namespace rocwood::cli {
namespace {

constexpr int kBadData = 1;
constexpr int kBadUsage = 2;
constexpr int kBroken = 3;

Command program() {
  return {
      .name = "rocwood",
      .purpose = "Forests and boosted trees for two classes whose errors cost different amounts",
      .examples = {"train payments.csv --label fraud --max-far 0.01 -o fraud.rocwood",
                   "predict fraud.rocwood new.csv --keep payment_id -o scores.csv", "train --help"},
      .commands = {
          train_command(),
          tune_command(),
          threshold_command(),
          predict_command(),
          explain_command(),
          evaluate_command(),
          monitor_command(),
          inspect_command(),
          diagnose_command(),
          compare_command(),
          study_command(),
      }};
}

}  // namespace

int run(const std::vector<std::string>& words, Converters lent) {
  const SignalHandling signals;
  converters = std::move(lent);
  try {
    parse_and_run(program(), words);
    return 0;
  } catch (const Broken&) {
    return kBroken;
  } catch (const OptionError& error) {
    tell("error", error.what());
    return kBadUsage;
  } catch (const std::bad_alloc&) {
    tell("error",
         "out of memory. Use fewer rows or --threads, or grow a smaller model with --trees, "
         "--min-leaf or --max-depth");
  } catch (const std::exception& error) {
    tell("error", error.what());
  }
  return kBadData;
}

}  // namespace rocwood::cli
