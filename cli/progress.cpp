#include "cli/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <string>

#include "cli/console.hpp"

namespace rocwood::cli {
namespace {

constexpr double kSecondsBeforeBar = 1;
constexpr double kSecondsBeforeEstimate = 0.5;
constexpr std::size_t kBarWidth = 24;

std::string duration_words(double seconds) {
  const auto whole = std::llround(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

class ProgressBar {
 public:
  void update(const Progress& progress) {
    const double now = std::chrono::duration<double>(Clock::now() - start_).count();
    if (progress.stage != stage_ || progress.done < last_done_) {
      stage_ = progress.stage;
      stage_start_ = now;
      first_done_ = progress.done;
    }
    last_done_ = progress.done;
    if (now < kSecondsBeforeBar) return;

    const std::string line = describe(progress, now - stage_start_);
    // A line that wraps cannot be erased.
    show_status(line.substr(0, terminal_width(STDERR_FILENO) - 1));
  }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] std::string describe(const Progress& progress, double seconds) const {
    if (progress.total == 0) return fmt::format("{}, {} so far", stage_, duration_words(seconds));
    const std::uint64_t done = std::min(progress.done, progress.total);
    const double part = static_cast<double>(done) / static_cast<double>(progress.total);
    const std::string filled(static_cast<std::size_t>(part * kBarWidth), '#');
    std::string line =
        fmt::format("{} [{:-<{}}] {:3.0f}%", stage_, filled, kBarWidth, std::floor(100 * part));
    if (seconds >= kSecondsBeforeEstimate && done > first_done_) {
      const double per_step = seconds / static_cast<double>(done - first_done_);
      const double left = per_step * static_cast<double>(progress.total - done);
      line += fmt::format("  {} left", duration_words(left));
    }
    return line;
  }

  Clock::time_point start_ = Clock::now();
  std::string stage_;
  double stage_start_ = 0;
  std::uint64_t first_done_ = 0;
  std::uint64_t last_done_ = 0;
};

}  // namespace

Control with_progress_bar(Control control) {
  const char* terminal = std::getenv("TERM");
  const bool dumb = terminal != nullptr && std::string_view(terminal) == "dumb";
  if (terminal_width(STDERR_FILENO) > 0 && !dumb) {
    control.on_progress = [bar = std::make_shared<ProgressBar>()](const Progress& progress) {
      bar->update(progress);
    };
  }
  return control;
}

}  // namespace rocwood::cli
