#include "members/part.hpp"

#include <array>
#include <cmath>
#include <cstdlib>
#include <iterator>

namespace rocwood {
namespace {

std::span<Tree> trees_of(Tree& tree) { return {&tree, 1}; }
std::span<Tree> trees_of(Booster& booster) { return booster.trees; }

}  // namespace

std::size_t count_nodes(std::span<const Member> members) {
  std::size_t nodes = 0;
  for (const Member& member : members) {
    for (const Tree& tree : member.trees) nodes += tree.nodes.size();
  }
  return nodes;
}

std::size_t Part::size() const {
  return std::visit([](const auto& kind) { return kind.size(); }, held);
}

Member Part::member(std::size_t index) const {
  return std::visit([&](const auto& kind) { return Member(kind.at(index)); }, held);
}

std::vector<Member> Part::members() const {
  return std::visit([](const auto& kind) { return members_of(kind); }, held);
}

void Part::list_trees(std::vector<Tree*>& trees) {
  const auto list = [&](auto& kind) {
    for (auto& member : kind) {
      for (Tree& tree : trees_of(member)) trees.push_back(&tree);
    }
  };
  std::visit(list, held);
}

bool Part::absorb(Part& other) {
  if (held.index() != other.held.index() || member_weight != other.member_weight) return false;
  if (member(0).link != Link::kIdentity) return false;
  const auto take = [&]<class Kind>(Kind& kind) {
    std::ranges::move(std::get<Kind>(other.held), std::back_inserter(kind));
  };
  std::visit(take, held);
  return true;
}

std::uint64_t weight_of(std::span<const Part> parts) {
  std::uint64_t weight = 0;
  for (const Part& part : parts) weight += part.weight();
  return weight;
}

namespace {

/// e^-x as the product of two looked-up factors, which is several times faster than std::exp.
class Decay {
 public:
  Decay() {
    for (std::int64_t i = 0; i <= kSureLogit / kFine; ++i) coarse_[i] = exactly(i * kFine);
    for (std::int64_t i = 0; i < kFine; ++i) fine_[i] = exactly(i);
  }

  double operator()(std::uint64_t logit) const {
    return coarse_[logit / kFine] * fine_[logit % kFine];
  }

 private:
  static constexpr std::int64_t kFine = 1024;

  static double exactly(std::int64_t logit) {
    return std::exp(static_cast<double>(-logit) / kUnitLogit);
  }

  std::array<double, kSureLogit / kFine + 1> coarse_;
  std::array<double, kFine> fine_;
};

}  // namespace

std::uint32_t logistic_vote(std::int64_t logit) {
  static const Decay decay;
  const double twice = 2.0 * kFullVote / (1 + decay(std::min(std::abs(logit), kSureLogit)));
  const std::uint32_t likelier = (static_cast<std::uint32_t>(twice) + 1) / 2;
  return logit < 0 ? kFullVote - likelier : likelier;
}

}  // namespace rocwood
