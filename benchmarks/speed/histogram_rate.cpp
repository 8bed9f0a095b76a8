// Histogram updates per processor cycle, on one thread: of the inner loop on rows in cache, and of
// whole fits. An update is a load, an add and a store, so the stores per cycle are the limit.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <vector>

#include "members/forest/grow_trees.hpp"
#include "members/forest/histogram.hpp"
#include "members/forest/sampler.hpp"

namespace {

using namespace rocwood;

constexpr std::size_t kRows = 200'000;
constexpr std::size_t kFeatures = 50;
constexpr std::size_t kDrawnFeatures = 7;

template <class Work>
double least_seconds(const Work& work) {
  double least = 1e9;
  for (int round = 0; round < 5; ++round) {
    const auto start = std::chrono::steady_clock::now();
    work();
    least = std::min(
        least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return least;
}

/// From a chain of additions, each of which takes one cycle.
double cycles_per_second() {
  constexpr std::uint64_t kRounds = 20'000'000;
  return 8 * kRounds / least_seconds([] {
           std::uint64_t sum = 1;
           for (std::uint64_t round = 0; round < kRounds; ++round) {
#pragma GCC unroll 8
             for (int i = 0; i < 8; ++i) {
               sum += round;
               asm volatile("" : "+r"(sum));
             }
           }
         });
}

/// Each draw updates one histogram for each drawn feature in each split on its path.
std::size_t count_updates(const CodedTable& table, const Sampler& sampler, const TreeRange& grown) {
  Sampler::Scratch scratch;
  std::vector<std::uint64_t> in_bag(pieces(kRows, kRowsPerWord));
  std::size_t steps = 0;
  for (std::size_t number = 0; number < grown.trees.size(); ++number) {
    const Tree& tree = grown.trees[number];
    for (const Draw& draw : sampler.draw(number, scratch, in_bag).draws) {
      for (const Node* node = tree.nodes.data(); !node->is_leaf(); ++steps) {
        node = &tree.child(*node, table.code(draw.row, node->feature), false);
      }
    }
  }
  return steps * kDrawnFeatures;
}

void measure() {
  Random random(0);
  std::vector<float> values(kRows * kFeatures);
  for (float& value : values) value = static_cast<float>(random.uniform());
  std::vector<std::uint8_t> labels(kRows);
  for (std::size_t row = 0; row < kRows; ++row) {
    double risk = random.uniform();
    for (std::size_t feature = 0; feature < 10; ++feature)
      risk += values[row * kFeatures + feature];
    labels[row] = risk > 7.08 ? 1 : 0;  // about one in twenty
  }
  Job job({.threads = 1});
  const CodedTable table(Table::view(values.data(), kRows, kFeatures, kFeatures, 1), 256, {}, job);
  const double clock = cycles_per_second();

  constexpr std::size_t kRepeats = 2000;
  std::vector<Draw> draws(1024);
  for (std::uint32_t row = 0; row < draws.size(); ++row)
    draws[row] = Draw::make(row, labels[row], 1);
  const std::array<std::uint32_t, kDrawnFeatures> features = {0, 1, 2, 3, 4, 5, 6};
  Histograms histograms;
  const double in_cache = least_seconds([&] {
    for (std::size_t i = 0; i < kRepeats; ++i) histograms.fill(table.by_column(), features, draws);
  });

  const Sampler sampler({{labels}}, {}, Sampling::kBootstrap, false, 0);
  const GrowthPlan plan = {.tree = {.split = {kDrawnFeatures}}, .trees = 10};
  Sampler::Scratch scratch;
  std::vector<std::uint64_t> in_bag(pieces(kRows, kRowsPerWord));
  const auto draw = [&](std::size_t tree, std::size_t /*thread*/) {
    return sampler.draw(tree, scratch, in_bag);
  };
  TreeRange grown;
  const double growing = least_seconds([&] { grown = grow_trees(table, plan, draw, job); });

  fmt::print("Clock: {:.2f} GHz\nUpdates per cycle, inner loop in cache: {:.2f}\n", clock / 1e9,
             static_cast<double>(kRepeats * draws.size() * kDrawnFeatures) / in_cache / clock);
  fmt::print("Updates per cycle, whole trees: {:.2f}\n",
             static_cast<double>(count_updates(table, sampler, grown)) / growing / clock);
}

}  // namespace

int main() {
  try {
    measure();
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
