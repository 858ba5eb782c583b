#include "learn/values/guards.h"

#include <cmath>

namespace heddle {
namespace {

// The evidence, in nats, that each kind of guard needs.
constexpr double kCostOfOutcome = 2;
constexpr double kCostOfSetUp = 1.5;
constexpr double kCostOfNotSpent = 0.5;
constexpr double kCostOfOther = 5;

/// In one situation: the weight of what is to be explained, and of all that competes with it.
struct Choices {
  double own = 0;
  double all = 0;
};
using Region = std::map<Situation, Choices>;

class GuardFinder {
 public:
  GuardFinder(const Situations& situations, const ValueTable& values)
      : situations_(situations), values_(values) {}

  /// Adds atoms for as long as one is worth its cost.
  void narrow(Region region, bool is_outcome, std::vector<Atom>& guard) const {
    for (;;) {
      for (const Atom& atom : guard)
        std::erase_if(region,
                      [&](const auto& entry) { return !atom.holds(situations_, entry.first); });
      std::pair<double, Atom> best{0, {}};
      for (std::size_t comparison = 0; comparison < situations_.comparisons.size(); ++comparison) {
        Atom atom{comparison, 0};
        for (const auto& [situation, choices] : region)
          atom.orders |= choices.own > 0 ? situations_.order(situation, comparison) : 0;
        if (atom.orders == 0) continue;
        // Values decide a call's outcome outright, while whether it is made is also a habit.
        const double gain = gain_from(atom, region);
        const double worth =
            (is_outcome ? gain / kCostOfOutcome : std::log1p(gain) / cost_as_guard(atom)) /
            cost_of_form(atom);
        // Among equals the first is the simplest.
        if (worth > best.first * 1.0001) best = {worth, atom};
      }
      if (best.first < 1) return;
      guard.push_back(best.second);
    }
  }

 private:
  /// In log-likelihood, from knowing that the choice is open only where the atom holds.
  double gain_from(Atom atom, const Region& region) const {
    double own = 0;
    double inside = 0;
    double all = 0;
    for (const auto& [situation, choices] : region) {
      own += choices.own;
      inside += atom.holds(situations_, situation) ? choices.all : 0;
      all += choices.all;
    }
    const auto log_likelihood = [&](double tries) {
      return tries > own ? own * std::log(own / tries) + (tries - own) * std::log1p(-own / tries)
                         : 0;
    };
    return log_likelihood(inside) - log_likelihood(all);
  }

  /// Most guards say that something must be set up first, or that the object is not yet spent.
  double cost_as_guard(Atom atom) const {
    const auto holds = [&](Situation situation) { return atom.holds(situations_, situation); };
    if (std::ranges::none_of(situations_.births, holds, &Situations::Step::after))
      return kCostOfSetUp;
    double spent = 0;
    double all = 0;
    for (const auto& [step, weight] : situations_.steps) {
      if (!holds(step.before) && holds(step.after) && step.after != kNoSample) return kCostOfOther;
      spent += holds(step.before) ? 0 : weight;
      all += weight;
    }
    return spent < all / 10 ? kCostOfNotSpent : kCostOfOther;
  }

  /// Flags, nulls and zero are likelier than bounds, and those than any one other number.
  double cost_of_form(Atom atom) const {
    const Comparison& comparison = situations_.comparisons[atom.comparison].comparison;
    if (comparison.right) return 2;
    const bool is_size = values_.variables()[comparison.left].kind == Variable::Kind::kSize;
    return comparison.offset == 0 || (comparison.offset == -1 && !is_size) ? 1 : 4;
  }

  const Situations& situations_;
  const ValueTable& values_;
};

}  // namespace

std::vector<Atom> find_guard(EventId event, const Situations& situations, const Corpus& corpus) {
  const std::string_view call = call_of(corpus.alphabet.name(event));
  Region as_call;
  Region as_outcome;
  for (const auto& [step, weight] : situations.steps) {
    as_call[step.before].all += weight;
    if (call_of(corpus.alphabet.name(step.event)) != call) continue;
    as_call[step.before].own += weight;
    as_outcome[step.before].all += weight;
    as_outcome[step.before].own += step.event == event ? weight : 0;
  }
  const GuardFinder finder(situations, corpus.values());
  std::vector<Atom> guard;
  finder.narrow(std::move(as_call), false, guard);
  finder.narrow(std::move(as_outcome), true, guard);
  return guard;
}

}  // namespace heddle
