#include "members/part.hpp"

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

}  // namespace rocwood
